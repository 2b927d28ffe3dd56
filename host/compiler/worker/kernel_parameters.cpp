#include "compiler/worker/kernel_parameters.h"

#include "compiler/worker/field_types.h"
#include "compiler/worker/spirv.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

namespace isograd {
namespace {

using Kind = KernelParameter::Kind;
using LayoutKind = slang::TypeReflection::Kind;
using Category = slang::ParameterCategory;

std::string memberName(const std::string& owner, slang::VariableLayoutReflection* member) {
    return owner.empty() ? nameOf(member) : owner + "." + nameOf(member);
}

void addMembers(slang::TypeLayoutReflection& type, const std::string& name, uint32_t offset,
                std::vector<ConstantMember>& members) {
    const auto size = static_cast<uint32_t>(type.getSize());
    if (size > 0 && !name.empty())
        members.push_back({name, spellType(*type.getType()), offset, size});
    for (unsigned i = 0; type.getKind() == LayoutKind::Struct && i < type.getFieldCount(); ++i) {
        slang::VariableLayoutReflection* field = type.getFieldByIndex(i);
        addMembers(*field->getTypeLayout(), memberName(name, field), offset + field->getOffset(), members);
    }
}

std::optional<Kind> kindOfResource(slang::TypeLayoutReflection& type) {
    const SlangResourceShape shape = type.getResourceShape();
    if (shape == SLANG_STRUCTURED_BUFFER || shape == SLANG_BYTE_ADDRESS_BUFFER)
        return Kind::StorageBuffer;
    if (shape == SLANG_TEXTURE_2D && type.getResourceAccess() != SLANG_RESOURCE_ACCESS_READ &&
        spellType(*type.getResourceResultType()) == "float4")
        return Kind::StorageImage;
    return std::nullopt;
}

struct Collector {
    void visit(slang::VariableLayoutReflection& variable, const std::string& name, uint32_t firstBinding) {
        slang::TypeLayoutReflection& type = *variable.getTypeLayout();
        const auto binding = static_cast<uint32_t>(firstBinding + variable.getOffset(Category::DescriptorTableSlot));
        const auto set = static_cast<uint32_t>(variable.getBindingSpace(Category::DescriptorTableSlot));

        if (type.getKind() == LayoutKind::Struct) {
            for (unsigned i = 0; i < type.getFieldCount(); ++i)
                visit(*type.getFieldByIndex(i), memberName(name, type.getFieldByIndex(i)), binding);
        } else if (type.getKind() == LayoutKind::ConstantBuffer) {
            addBlock(type, name, {set, binding});
            visit(*type.getElementVarLayout(), name, binding);
        } else if (type.getKind() == LayoutKind::Resource) {
            if (const auto kind = kindOfResource(type); kind && set == 0)
                parameters.push_back({name, *kind, binding, unclaimed.erase({set, binding}) > 0});
        }
        if (type.getSize(Category::DescriptorTableSlot) > 0 && type.getKind() != LayoutKind::Struct)
            names.try_emplace({set, binding}, name);
    }

    void addBlock(slang::TypeLayoutReflection& type, const std::string& name, SetAndBinding place) {
        slang::TypeLayoutReflection& content = *type.getElementVarLayout()->getTypeLayout();
        KernelParameter block = {.name = name, .size = static_cast<uint32_t>(content.getStride())};
        // A `cbuffer` has a type without a name, and loose uniforms have no type. Their members are global names.
        const bool isNamed = content.getType() != nullptr && !nameOf(&content).empty();
        addMembers(content, isNamed ? name : "", 0, block.members);
        if (type.getContainerVarLayout()->getTypeLayout()->getSize(Category::PushConstantBuffer) > 0) {
            block.kind = Kind::PushConstants;
            parameters.push_back(block);
        } else if (block.size > 0 && place.first == 0) {
            block.kind = Kind::UniformBuffer;
            block.binding = place.second;
            block.isUsed = unclaimed.erase(place) > 0;
            parameters.push_back(block);
        }
    }

    std::set<SetAndBinding> unclaimed; ///< Used by the code, and not yet met as something that can be bound.
    std::map<SetAndBinding, std::string> names;
    std::vector<KernelParameter> parameters;
};

} // namespace

std::vector<KernelParameter> kernelParameters(slang::ProgramLayout& program, const std::vector<uint32_t>& spirv,
                                              const std::string& file) {
    Collector collector = {.unclaimed = bindingsIn(spirv)};
    collector.visit(*program.getGlobalParamsVarLayout(), "", 0);
    collector.visit(*program.getEntryPointByIndex(0)->getVarLayout(), "", 0);

    if (!collector.unclaimed.empty()) {
        const std::string& name = collector.names[*collector.unclaimed.begin()];
        throw InputError(fmt::format("{}: {} cannot be bound; a kernel may use uniforms, structured and byte-address "
                                     "buffers and RWTexture2D<float4>, all in descriptor set 0",
                                     file, name.empty() ? "a parameter" : "'" + name + "'"));
    }
    const auto isPushed = [](const KernelParameter& each) { return each.kind == Kind::PushConstants; };
    if (std::count_if(collector.parameters.begin(), collector.parameters.end(), isPushed) > 1)
        throw InputError(fmt::format("{}: has two blocks of push constants, and Vulkan allows one; an entry point's "
                                     "uniform parameters are such a block",
                                     file));
    return collector.parameters;
}

} // namespace isograd
