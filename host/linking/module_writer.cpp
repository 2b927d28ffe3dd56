#include "linking/module_writer.h"

#include <tuple>

namespace isograd::spirv {
namespace {

void append(Words& code, Instruction words) {
    code.insert(code.end(), words.begin(), words.end());
}

bool isBinding(const Words& decoration) {
    return opcode(decoration) == spv::OpDecorate && decoration[2] == spv::DecorationBinding;
}

/// Not every device has addresses, so a kernel asks for them only if it keeps code that has one.
bool asksForAddresses(const Operation& requirement) {
    return requirement.opcode() == spv::OpCapability &&
           requirement.words[1] == spv::CapabilityPhysicalStorageBufferAddresses;
}

} // namespace

bool ModuleWriter::Declaration::operator<(const Declaration& other) const {
    return std::tie(operation, type, operands, decorations, serial) <
           std::tie(other.operation, other.type, other.operands, other.decorations, other.serial);
}

ModuleWriter::ModuleWriter(const CompiledKernel& kernel, const IndexedModule& module,
                           std::map<uint32_t, uint32_t> features)
    : kernel_(kernel), module_(module), features_(std::move(features)) {
    boolType_ = declare(spv::OpTypeBool, 0, {});
}

Id ModuleWriter::import(const IndexedModule& module, Id id) {
    std::unordered_map<Id, Id>& imported = imported_[&module];
    if (const auto found = imported.find(id); found != imported.end())
        return found->second;
    const Known value = valueOf(module, id);
    const Id copy = value ? constant(import(module, module.definition(id).type), *value) : add(describe(module, id));
    return imported[id] = copy;
}

ModuleWriter::Declaration ModuleWriter::describe(const IndexedModule& module, Id id) {
    const Operation& original = module.definition(id);
    Declaration copy{original.opcode(), original.type != 0 ? import(module, original.type) : 0, {}};
    for (const uint32_t& word : original.operands())
        copy.operands.push_back(module.isId(word) ? import(module, word) : word);
    for (const Operation* each : module.decorationsOf(id)) {
        Words& decoration = copy.decorations.emplace_back(each->words.begin(), each->words.end());
        decoration[1] = 0;
        // Slang numbers the buffers of each module afresh.
        if (isBinding(decoration) && &module != &module_)
            decoration[3] = std::ranges::find(kernel_.parameters, module.nameOf(id), &KernelParameter::name)->binding;
    }
    if (copy.operation == spv::OpVariable && std::ranges::none_of(copy.decorations, isBinding)) {
        copy.serial = newId();
        // Slang sets a static variable in the entry point, which only the kernel keeps.
        if (&module != &module_ && copy.operands.size() == 1)
            copy.operands.push_back(
                declare(spv::OpConstantNull, import(module, module.definition(original.type).words[3]), {}));
    }
    return copy;
}

Id ModuleWriter::add(const Declaration& declaration) {
    const auto [entry, isNew] = declared_.try_emplace(declaration, bound_);
    if (!isNew)
        return entry->second;
    const Id id = newId();
    Words words = declaration.type != 0 ? Words{declaration.type, id} : Words{id};
    append(words, declaration.operands);
    appendInstruction(declaration.operation == spv::OpExtInstImport ? instructionSets_ : globals_,
                      declaration.operation, words);
    for (const Words& decoration : declaration.decorations) {
        addDecoration(decoration, id);
        if (isBinding(decoration))
            bindings_.insert(decoration[3]);
    }
    if (declaration.operation == spv::OpVariable)
        variables_.push_back(id);
    hasAddresses_ |= declaration.operation == spv::OpTypePointer &&
                     declaration.operands[0] == spv::StorageClassPhysicalStorageBuffer;
    return id;
}

void ModuleWriter::addDecoration(Words decoration, Id target) {
    decoration[1] = target;
    append(decorations_, decoration);
}

void ModuleWriter::decorate(Id copy, const IndexedModule& module, Id original) {
    for (const Operation* each : module.decorationsOf(original))
        addDecoration({each->words.begin(), each->words.end()}, copy);
}

Id ModuleWriter::declare(spv::Op operation, Id type, const Words& operands) {
    return add({operation, type, operands});
}

Id ModuleWriter::constant(Id type, uint32_t value) {
    if (type == boolType_)
        return declare(value != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, type, {});
    return declare(spv::OpConstant, type, {value});
}

Words ModuleWriter::requirements() const {
    // In the order of their opcodes' sections, and else one that does not depend on addresses.
    std::set<std::pair<bool, Words>> all;
    for (const auto& [module, ids] : imported_)
        for (const Operation& each : module->preamble())
            if ((each.opcode() == spv::OpCapability || each.opcode() == spv::OpExtension) &&
                (hasAddresses_ || !asksForAddresses(each)))
                all.emplace(each.opcode() == spv::OpExtension, Words(each.words.begin(), each.words.end()));
    Words code;
    for (const auto& [isExtension, words] : all)
        append(code, words);
    return code;
}

CompiledKernel ModuleWriter::finish(Id main) {
    CompiledKernel linked{.entryPoint = kernel_.entryPoint,
                          .spirv = {module_.words().begin(), module_.words().begin() + kHeaderWords},
                          .groupSize = kernel_.groupSize,
                          .parameters = kernel_.parameters,
                          .files = kernel_.files};
    for (KernelParameter& parameter : linked.parameters)
        if (parameter.kind != KernelParameter::Kind::PushConstants)
            parameter.isUsed = bindings_.contains(parameter.binding);

    Words& code = linked.spirv;
    code[kBoundWord] = bound_;
    append(code, requirements());
    append(code, instructionSets_);
    appendInstruction(code, spv::OpMemoryModel,
                      {hasAddresses_ ? spv::AddressingModelPhysicalStorageBuffer64 : spv::AddressingModelLogical,
                       spv::MemoryModelGLSL450});
    Words entryPoint = {spv::ExecutionModelGLCompute, main};
    append(entryPoint, stringWords("main"));
    append(entryPoint, variables_);
    appendInstruction(code, spv::OpEntryPoint, entryPoint);
    const auto [x, y, z] = kernel_.groupSize;
    appendInstruction(code, spv::OpExecutionMode, {main, spv::ExecutionModeLocalSize, x, y, z});
    for (const Words* section : {&decorations_, &globals_, &functions_})
        append(code, *section);
    return linked;
}

} // namespace isograd::spirv
