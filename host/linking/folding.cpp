#include "linking/folding.h"

namespace isograd::spirv {
namespace {

Known compare(spv::Op operation, uint32_t a, uint32_t b) {
    switch (operation) {
    case spv::OpIEqual:
    case spv::OpLogicalEqual:
        return a == b;
    case spv::OpINotEqual:
    case spv::OpLogicalNotEqual:
        return a != b;
    case spv::OpSLessThan:
        return static_cast<int32_t>(a) < static_cast<int32_t>(b);
    default:
        return std::nullopt;
    }
}

Known evaluate(spv::Op operation, Instruction operands, const Lookup& valueOf) {
    switch (operation) {
    case spv::OpLogicalNot:
        return valueOf(operands[0]) ? Known(valueOf(operands[0]) == 0U) : std::nullopt;
    case spv::OpLogicalAnd:
    case spv::OpLogicalOr: {
        const uint32_t decisive = operation == spv::OpLogicalOr ? 1 : 0;
        const Known a = valueOf(operands[0]);
        const Known b = valueOf(operands[1]);
        return a == decisive || b == decisive ? decisive : commonValue({a, b});
    }
    case spv::OpSelect: {
        const Known condition = valueOf(operands[0]);
        return condition ? valueOf(operands[*condition != 0 ? 1 : 2])
                         : commonValue({valueOf(operands[1]), valueOf(operands[2])});
    }
    case spv::OpIEqual:
    case spv::OpINotEqual:
    case spv::OpLogicalEqual:
    case spv::OpLogicalNotEqual:
    case spv::OpSLessThan: {
        const Known a = valueOf(operands[0]);
        const Known b = valueOf(operands[1]);
        return a && b ? compare(operation, *a, *b) : std::nullopt;
    }
    default:
        return std::nullopt;
    }
}

/// Each block follows all that lead to it, but for the way back in a loop.
std::vector<Block> inReversePostorder(const IndexedModule& module, const IndexedFunction& function) {
    std::unordered_map<Id, Block> unseen;
    for (const Block block : std::span(function.blocks).subspan(1))
        unseen[block[0].result] = block;
    std::vector<Block> order;
    for (std::vector<Block> path = {function.blocks[0]}; !path.empty();) {
        const std::vector<Id> targets = labelsIn(module, path.back().back());
        if (const auto next = std::ranges::find_if(targets, [&](Id label) { return unseen.contains(label); });
            next != targets.end()) {
            path.push_back(unseen.extract(*next).mapped());
        } else {
            order.push_back(path.back());
            path.pop_back();
        }
    }
    return {order.rbegin(), order.rend()};
}

} // namespace

std::vector<Id> labelsIn(const IndexedModule& module, const Operation& operation) {
    std::vector<Id> labels;
    for (const uint32_t& word : operation.operands())
        if (module.isId(word) && module.definition(word).opcode() == spv::OpLabel)
            labels.push_back(word);
    return labels;
}

Known commonValue(const std::vector<Known>& values) {
    return !values.empty() && std::ranges::count(values, values[0]) == std::ssize(values) ? values[0] : std::nullopt;
}

Known constantValue(const IndexedModule& module, Id id, const std::map<uint32_t, uint32_t>& features) {
    const Operation& constant = module.definition(id);
    for (const Operation* decoration : module.decorationsOf(id))
        if (decoration->opcode() == spv::OpDecorate && decoration->words[2] == spv::DecorationSpecId &&
            features.contains(decoration->words.back()))
            return features.at(decoration->words.back());
    switch (constant.opcode()) {
    case spv::OpConstantTrue:
    case spv::OpConstantFalse:
        return constant.opcode() == spv::OpConstantTrue;
    case spv::OpConstant: {
        const Operation& type = module.definition(constant.type);
        return type.opcode() == spv::OpTypeInt && type.words[2] == 32 ? Known(constant.words[3]) : std::nullopt;
    }
    case spv::OpSpecConstantOp:
        return evaluate(static_cast<spv::Op>(constant.words[3]), constant.words.subspan(4),
                        [&](Id operand) { return constantValue(module, operand, features); });
    default:
        return std::nullopt;
    }
}

Folding::Folding(const IndexedModule& module, const IndexedFunction& function, Lookup constants,
                 const CallFolder& foldCall)
    : module_(module), constants_(std::move(constants)) {
    reached_[function.blocks[0][0].result];
    for (const Block block : inReversePostorder(module, function))
        if (isReached(block[0].result))
            fold(block, foldCall);
}

Known Folding::valueOf(Id id) const {
    if (module_.isGlobal(id))
        return constants_(id);
    const auto found = values_.find(id);
    return found != values_.end() ? Known(found->second) : std::nullopt;
}

Known Folding::result() const {
    return commonValue(results_);
}

void Folding::fold(Block block, const CallFolder& foldCall) {
    const Lookup lookup = [this](Id id) { return valueOf(id); };
    const Id label = block[0].result;
    const bool startsLoop = block[block.size() - 2].opcode() == spv::OpLoopMerge;
    for (const Operation& each : block) {
        Known value;
        if (each.opcode() == spv::OpFunctionCall)
            value = foldCall(each, lookup);
        else if (each.opcode() != spv::OpPhi)
            value = evaluate(each.opcode(), each.operands(), lookup);
        else if (!startsLoop)
            value = foldPhi(each, label);
        if (value)
            values_[each.result] = *value;
    }
    if (block.back().opcode() == spv::OpReturnValue)
        results_.push_back(valueOf(block.back().words[1]));
    for (const Id target : takenBy(block.back()))
        reached_[target].insert(label);
}

Known Folding::foldPhi(const Operation& phi, Id label) const {
    std::vector<Known> incoming;
    for (size_t i = 0; i < phi.operands().size(); i += 2)
        if (reached_.at(label).contains(phi.operands()[i + 1]))
            incoming.push_back(valueOf(phi.operands()[i]));
    return commonValue(incoming);
}

std::vector<Id> Folding::takenBy(const Operation& branch) const {
    const bool isSwitch = branch.opcode() == spv::OpSwitch;
    const Known choice =
        isSwitch || branch.opcode() == spv::OpBranchConditional ? valueOf(branch.words[1]) : std::nullopt;
    if (!choice)
        return labelsIn(module_, branch);
    for (size_t i = 3; isSwitch && i < branch.words.size(); i += 2)
        if (branch.words[i] == *choice)
            return {branch.words[i + 1]};
    return {branch.words[isSwitch || *choice != 0 ? 2 : 3]};
}

} // namespace isograd::spirv
