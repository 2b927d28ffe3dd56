#include "linking/function_copy.h"

namespace isograd::spirv {
namespace {

/// A block that is never reached keeps these, so that the function's structure stands.
bool isStructure(const Operation& each, Block block) {
    return &each == &block.front() || &each == &block.back() || each.opcode() == spv::OpLoopMerge ||
           each.opcode() == spv::OpSelectionMerge;
}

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
        for (const Block block : function_.blocks)
            for (const Operation& each : block)
                if (!folding_.isReached(block) && each.type != 0)
                    dropped_.insert(each.result);
        const Id id = writeHead(recordType);
        for (const Block block : function_.blocks) {
            const bool isReached = folding_.isReached(block);
            for (const Operation& each : block)
                if (isReached ? each.type == 0 || !folding_.valueOf(each.result) : isStructure(each, block))
                    writeOperation(each);
        }
        appendInstruction(code_, spv::OpFunctionEnd, {});
        writer_.addFunction(code_);
        return {.function = id, .takesRecord = recordType != 0, .value = folding_.result()};
    }

private:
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
        if (dropped_.contains(id))
            return writer_.declare(spv::OpUndef, copyOf(module_.definition(id).type), {});
        Id& copy = copies_[id];
        return copy = copy != 0 ? copy : writer_.newId();
    }

    ModuleWriter& writer_;
    const IndexedModule& module_;
    const IndexedFunction& function_;
    std::unordered_map<Id, Callee> callees_;
    Folding folding_;
    std::unordered_set<Id> dropped_;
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
