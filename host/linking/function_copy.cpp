#include "linking/function_copy.h"

namespace isograd::spirv {
namespace {

class FunctionCopier {
public:
    FunctionCopier(ModuleWriter& writer, const IndexedModule& module, const IndexedFunction& function,
                   const CallResolver& resolve)
        : writer_(writer), module_(module), function_(function),
          folding_(
              module, function, [&](Id id) { return writer.valueOf(module, id); },
              [&](const Operation& call, const Lookup& valueOf) {
                  return (callees_[call.result] = resolve(call, valueOf)).value;
              }) {}

    Callee write(Id recordType) {
        findStubs();
        const Id id = writeHead(recordType);
        for (const Block block : function_.blocks) {
            if (folding_.isReached(block[0].result))
                writeBlock(block);
            else if (stubs_.contains(block[0].result))
                writeStub(block[0].result);
        }
        appendInstruction(code_, spv::OpFunctionEnd, {});
        writer_.addFunction(code_);
        return {.function = id, .takesRecord = recordType != 0, .value = folding_.result()};
    }

private:
    /// Of the blocks that are never reached, those stay that a branch or a merge names, so that the structure stands.
    void findStubs() {
        for (const Block block : function_.blocks) {
            if (!folding_.isReached(block[0].result))
                continue;
            for (const Operation& each : block.last(2)) {
                for (const Id label : each.opcode() != spv::OpPhi ? labelsIn(module_, each) : std::vector<Id>())
                    if (!folding_.isReached(label))
                        stubs_.try_emplace(label, 0);
                if (each.opcode() == spv::OpLoopMerge && !folding_.isReached(each.words[2]))
                    stubs_[each.words[2]] = block[0].result;
            }
        }
    }

    void writeStub(Id label) {
        appendInstruction(code_, spv::OpLabel, {copyOf(label)});
        if (const Id header = stubs_.at(label); header != 0)
            appendInstruction(code_, spv::OpBranch, {copyOf(header)});
        else
            appendInstruction(code_, spv::OpUnreachable, {});
    }

    void writeBlock(Block block) {
        for (const Operation& each : block) {
            if (each.type != 0 && folding_.valueOf(each.result))
                continue;
            if (each.opcode() == spv::OpPhi)
                writePhi(each, block);
            else
                writeOperation(each);
        }
    }

    void writePhi(const Operation& phi, Block block) {
        Words operands = {copyOf(phi.type), copyOf(phi.result)};
        for (size_t i = 0; i < phi.operands().size(); i += 2)
            if (folding_.isReached(phi.operands()[i + 1]))
                operands.insert(operands.end(), {copyOf(phi.operands()[i]), copyOf(phi.operands()[i + 1])});
        const Operation& merge = block[block.size() - 2];
        if (merge.opcode() == spv::OpLoopMerge && stubs_.contains(merge.words[2]))
            operands.insert(operands.end(), {writer_.declare(spv::OpUndef, operands[0], {}), copyOf(merge.words[2])});
        appendInstruction(code_, spv::OpPhi, operands);
        writer_.decorate(operands[1], module_, phi.result);
    }

    Id writeHead(Id recordType) {
        Words signature = {copyOf(function_.head->type)};
        for (const Operation& parameter : function_.parameters)
            signature.push_back(copyOf(parameter.type));
        if (recordType != 0)
            signature.push_back(recordType);
        const Id id = writer_.newId();
        appendInstruction(
            code_, spv::OpFunction,
            {signature[0], id, spv::FunctionControlMaskNone, writer_.declare(spv::OpTypeFunction, 0, signature)});
        for (const Operation& parameter : function_.parameters)
            writeOperation(parameter);
        if (recordType != 0) {
            record_ = writer_.newId();
            appendInstruction(code_, spv::OpFunctionParameter, {recordType, record_});
        }
        return id;
    }

    void writeOperation(const Operation& each) {
        if (each.opcode() == spv::OpFunctionCall) {
            writeCall(each, callees_.at(each.result));
            return;
        }
        for (const uint32_t& word : each.words)
            code_.push_back(module_.isId(word) ? copyOf(word) : word);
        if (each.type != 0)
            writer_.decorate(copyOf(each.result), module_, each.result);
    }

    void writeCall(const Operation& call, const Callee& callee) {
        if (callee.function == 0) {
            appendInstruction(code_, spv::OpCompositeExtract,
                              {copyOf(call.type), copyOf(call.result), record_, callee.word / 4, callee.word % 4});
            return;
        }
        Words operands = {copyOf(call.type), copyOf(call.result), callee.function};
        for (const Id argument : call.operands().subspan(1))
            operands.push_back(copyOf(argument));
        if (callee.takesRecord)
            operands.push_back(record_);
        appendInstruction(code_, spv::OpFunctionCall, operands);
    }

    Id copyOf(Id id) {
        if (module_.isGlobal(id))
            return writer_.import(module_, id);
        if (const Known value = folding_.valueOf(id))
            return writer_.constant(copyOf(module_.definition(id).type), *value);
        Id& copy = copies_[id];
        return copy = copy != 0 ? copy : writer_.newId();
    }

    ModuleWriter& writer_;
    const IndexedModule& module_;
    const IndexedFunction& function_;
    std::unordered_map<Id, Callee> callees_;
    Folding folding_;
    /// With the header of the loop that each continues, or 0.
    std::unordered_map<Id, Id> stubs_;
    std::unordered_map<Id, Id> copies_;
    Id record_ = 0;
    Words code_;
};

} // namespace

Callee copyFunction(ModuleWriter& writer, const IndexedModule& module, Id function, Id recordType,
                    const CallResolver& resolve) {
    return FunctionCopier(writer, module, module.function(function), resolve).write(recordType);
}

} // namespace isograd::spirv
