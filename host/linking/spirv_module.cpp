#include "linking/spirv_module.h"

#include "isograd/error.h"

#include <spirv-tools/libspirv.hpp>

namespace isograd::spirv {
namespace {

bool isIdOperand(spv_operand_type_t type) {
    return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID || type == SPV_OPERAND_TYPE_RESULT_ID ||
           type == SPV_OPERAND_TYPE_SCOPE_ID || type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
}

} // namespace

IndexedModule::IndexedModule(Words words) : words_(std::move(words)), isId_(words_.size()) {
    const auto add = [](void* self, const spv_parsed_instruction_t* parsed) {
        IndexedModule& module = *static_cast<IndexedModule*>(self);
        const uint32_t* start = module.operations_.empty() ? &module.words_[kHeaderWords]
                                                           : std::to_address(module.operations_.back().words.end());
        module.operations_.push_back({{start, parsed->num_words}, parsed->type_id, parsed->result_id});
        for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands))
            module.isId_[start - module.words_.data() + operand.offset] = isIdOperand(operand.type);
        return SPV_SUCCESS;
    };
    const spvtools::Context context(SPV_ENV_UNIVERSAL_1_5);
    if (spvBinaryParse(context.CContext(), this, words_.data(), words_.size(), nullptr, add, nullptr) != SPV_SUCCESS)
        throw SystemError("cannot read the SPIR-V that Slang made");
    index();
}

void IndexedModule::index() {
    const auto firstFunction = std::ranges::find(operations_, spv::OpFunction, &Operation::opcode);
    preamble_ = {operations_.begin(), firstFunction};
    definitions_.resize(words_[kBoundWord]);
    IndexedFunction* function = nullptr;
    for (const Operation& each : operations_) {
        definitions_[each.result] = &each;
        const spv::Op code = each.opcode();
        if (code == spv::OpName) {
            names_[each.words[1]] = reinterpret_cast<const char*>(&each.words[2]);
        } else if (code == spv::OpDecorate || code == spv::OpMemberDecorate) {
            decorations_[each.words[1]].push_back(&each);
        } else if (code == spv::OpFunction) {
            function = &(functions_[each.result] = {&each, {&each + 1, size_t{0}}, {}});
            functionsByName_[std::string(nameOf(each.result))] = each.result;
        } else if (function != nullptr && code != spv::OpFunctionEnd) {
            if (code == spv::OpLabel)
                function->blocks.emplace_back(&each, size_t{0});
            Block& growing = code == spv::OpFunctionParameter ? function->parameters : function->blocks.back();
            growing = {growing.data(), growing.size() + 1};
        }
    }
}

std::string_view IndexedModule::nameOf(Id id) const {
    const auto found = names_.find(id);
    return found != names_.end() ? found->second : "";
}

std::span<const Operation* const> IndexedModule::decorationsOf(Id id) const {
    const auto found = decorations_.find(id);
    return found != decorations_.end() ? std::span(found->second) : std::span<const Operation* const>();
}

const Operation& IndexedModule::entryPoint() const {
    return *std::ranges::find(preamble_, spv::OpEntryPoint, &Operation::opcode);
}

} // namespace isograd::spirv
