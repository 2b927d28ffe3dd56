// Reads the SPIR-V that glslang writes without optimising. Its control flow is structured, all state is in variables,
// and the only phis are those of && and ||.

#include "glsl/dialect.h"
#include "glsl/module.h"
#include "isograd/error.h"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <set>

namespace isograd::glsl {
namespace {

using Kind = Statement::Kind;

struct Instruction {
    spv::Op operation = spv::OpNop;
    Id type = 0;
    Id result = 0;
    std::vector<Id> ids = {};
    std::vector<uint32_t> literals = {};
    std::string text = {};
    int line = 0;
};

spv_result_t takeInstruction(void* list, const spv_parsed_instruction_t* parsed) {
    Instruction instruction{static_cast<spv::Op>(parsed->opcode), parsed->type_id, parsed->result_id};
    for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
        const uint32_t* word = parsed->words + operand.offset;
        if (operand.type == SPV_OPERAND_TYPE_ID)
            instruction.ids.push_back(*word);
        else if (operand.type == SPV_OPERAND_TYPE_LITERAL_STRING)
            instruction.text = reinterpret_cast<const char*>(word);
        else if (operand.type != SPV_OPERAND_TYPE_TYPE_ID && operand.type != SPV_OPERAND_TYPE_RESULT_ID)
            instruction.literals.push_back(*word);
    }
    static_cast<std::vector<Instruction>*>(list)->push_back(std::move(instruction));
    return SPV_SUCCESS;
}

/// Where the branches out of a construct lead.
struct Exits {
    Id end = 0;
    Id onBreak = 0;
    Id onContinue = 0;
};

class ModuleReader {
public:
    Module run(std::span<const uint32_t> spirv) {
        std::vector<Instruction> instructions;
        spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_0);
        spvBinaryParse(context, &instructions, spirv.data(), spirv.size(), nullptr, takeInstruction, nullptr);
        spvContextDestroy(context);
        module_.nextId = spirv[3];
        for (Instruction& instruction : instructions)
            read(std::move(instruction));
        for (auto& [id, function] : module_.functions)
            follow(entries_.at(id), {}, function.body);
        markOutputs();
        return std::move(module_);
    }

private:
    void read(Instruction it) {
        it.line = line_;
        switch (it.operation) {
        case spv::OpEntryPoint:
            module_.main = it.ids[0];
            return;
        case spv::OpName:
            module_.names[it.ids[0]] = it.text.substr(0, it.text.find('('));
            return;
        case spv::OpMemberName:
            module_.types[it.ids[0]].memberNames.push_back(it.text);
            return;
        case spv::OpLine:
            line_ = static_cast<int>(it.literals[0]);
            return;
        case spv::OpFunction:
            function_ = &(module_.functions[it.result] = {.id = it.result, .resultType = it.type, .line = line_});
            return;
        case spv::OpLabel:
            entries_.try_emplace(function_->id, it.result);
            block_ = &blocks_[it.result];
            return;
        default:
            break;
        }
        if (readType(it) || readValue(it) || block_ == nullptr)
            return;
        if (it.result != 0)
            module_.values[it.result].type = pointees_.contains(it.type) ? pointees_[it.type] : it.type;
        if (it.operation == spv::OpPhi)
            phis_[it.result] = module_.add({SsaValue::Kind::Local, it.type});
        if (it.operation != spv::OpFunctionEnd)
            block_->push_back(std::move(it));
    }

    bool readType(const Instruction& it) {
        const auto define = [&](Type::Kind kind, uint32_t count = 0) {
            Type& type = module_.types[it.result];
            type.kind = kind;
            type.count = count;
            if (kind == Type::Kind::Struct)
                type.members = it.ids;
            else if (count > 0)
                type.element = it.ids[0];
            return true;
        };
        if ((it.operation == spv::OpTypeInt || it.operation == spv::OpTypeFloat) && it.literals[0] != 32)
            throw InputError("it has numbers that are not of 32 bits, which WebGL lacks");
        switch (it.operation) {
        case spv::OpTypeVoid:
            return define(Type::Kind::Void);
        case spv::OpTypeBool:
            return define(Type::Kind::Bool);
        case spv::OpTypeInt:
            return define(it.literals[1] != 0 ? Type::Kind::Int : Type::Kind::Uint);
        case spv::OpTypeFloat:
            return define(Type::Kind::Float);
        case spv::OpTypeVector:
            return define(Type::Kind::Vector, it.literals[0]);
        case spv::OpTypeMatrix:
            return define(Type::Kind::Matrix, it.literals[0]);
        case spv::OpTypeArray:
            return define(Type::Kind::Array, module_.values.at(it.ids[1]).bits);
        case spv::OpTypeStruct:
            return define(Type::Kind::Struct, static_cast<uint32_t>(it.ids.size()));
        case spv::OpTypePointer:
            pointees_[it.result] = it.ids[0];
            return true;
        case spv::OpTypeImage:
        case spv::OpTypeRuntimeArray:
            throw InputError("it has a buffer, or a sampler other than sampler2D, sampler3D and samplerCube");
        default:
            return false;
        }
    }

    bool readValue(const Instruction& it) {
        switch (it.operation) {
        case spv::OpConstant:
        case spv::OpConstantTrue:
        case spv::OpConstantFalse:
        case spv::OpConstantComposite:
        case spv::OpConstantNull:
        case spv::OpUndef:
            module_.values[it.result] = {
                SsaValue::Kind::Constant, it.type,
                it.literals.empty() ? static_cast<uint32_t>(it.operation == spv::OpConstantTrue) : it.literals[0],
                it.ids};
            return true;
        case spv::OpVariable:
            module_.values[it.result] = {function_ != nullptr ? SsaValue::Kind::Local : SsaValue::Kind::Global,
                                         pointees_.at(it.type)};
            return true;
        case spv::OpFunctionParameter:
            module_.values[it.result] = pointees_.contains(it.type)
                                            ? SsaValue{SsaValue::Kind::Local, pointees_[it.type]}
                                            : SsaValue{SsaValue::Kind::Computed, it.type};
            function_->parameters.push_back({it.result});
            return true;
        default:
            return false;
        }
    }

    /// A variable, and indices into it.
    std::vector<Id> placeOf(Id pointer) const {
        return chains_.contains(pointer) ? chains_.at(pointer) : std::vector{pointer};
    }

    void convert(const Instruction& it, Block& block) {
        Statement statement{.result = it.result, .operands = it.ids, .line = it.line};
        switch (it.operation) {
        case spv::OpAccessChain:
            chains_[it.result] = placeOf(it.ids[0]);
            chains_[it.result].insert(chains_[it.result].end(), it.ids.begin() + 1, it.ids.end());
            return;
        case spv::OpLoad:
        case spv::OpPhi:
            statement.kind = Kind::Load;
            statement.operands = placeOf(it.operation == spv::OpPhi ? phis_.at(it.result) : it.ids[0]);
            break;
        case spv::OpStore:
            statement.kind = Kind::Store;
            statement.operands = placeOf(it.ids[0]);
            statement.operands.push_back(takeUnsetMark(block) ? module_.filled(module_.values.at(it.ids[1]).type, 0)
                                                              : it.ids[1]);
            break;
        case spv::OpFunctionCall:
            statement.kind = Kind::Call;
            statement.function = it.ids[0];
            statement.operands.erase(statement.operands.begin());
            break;
        default:
            statement.operation = it.operation;
            statement.literals = it.literals;
            if (it.operation == spv::OpExtInst)
                statement.operands.erase(statement.operands.begin());
        }
        block.push_back(std::move(statement));
    }

    bool takeUnsetMark(Block& block) const {
        const bool isMarked = block.size() >= 2 && module_.nameOf(block[block.size() - 2].function) == kUnsetMark;
        block.resize(block.size() - (isMarked ? 2 : 0));
        return isMarked;
    }

    /// Sets the phis of `to`, and then follows it.
    Block branch(Id from, Id to, const Exits& exits) {
        Block block;
        setPhis(from, to, block);
        follow(to, exits, block);
        return block;
    }

    void setPhis(Id from, Id to, Block& block) {
        for (const Instruction& it : blocks_.at(to))
            for (size_t i = 0; it.operation == spv::OpPhi && i < it.ids.size(); i += 2)
                if (it.ids[i + 1] == from)
                    block.push_back({Kind::Store, 0, {phis_.at(it.result), it.ids[i]}});
    }

    void follow(Id label, const Exits& exits, Block& block) {
        while (label != 0 && label != exits.end) {
            if (label == exits.onBreak || label == exits.onContinue) {
                block.push_back({label == exits.onBreak ? Kind::Break : Kind::Continue});
                return;
            }
            const std::vector<Instruction>& code = blocks_.at(label);
            const bool hasMerge = code.size() > 1 && (code[code.size() - 2].operation == spv::OpLoopMerge ||
                                                      code[code.size() - 2].operation == spv::OpSelectionMerge);
            for (const Instruction& it : std::span(code).first(code.size() - (hasMerge ? 2 : 1)))
                convert(it, block);
            label = hasMerge ? addConstruct(label, code[code.size() - 2], code.back(), exits, block)
                             : addJump(label, code.back(), exits, block);
        }
    }

    /// These return the label at which the block goes on, or 0.
    Id addConstruct(Id label, const Instruction& merge, const Instruction& last, const Exits& exits, Block& block) {
        const Id end = merge.ids[0];
        Statement statement{.kind = Kind::If, .operands = {last.ids[0]}, .line = last.line};
        if (merge.operation == spv::OpLoopMerge) {
            statement = {.kind = Kind::Loop, .result = module_.nextId++, .line = last.line};
            statement.blocks = {branch(label, last.ids[0], {0, end, merge.ids[1]}),
                                branch(label, merge.ids[1], {label, end, 0})};
        } else if (last.operation == spv::OpSwitch) {
            statement.kind = Kind::Switch;
            statement.result = module_.nextId++;
            statement.literals = last.literals;
            for (size_t i = 0; i <= last.literals.size(); ++i)
                statement.blocks.push_back(
                    branch(label, last.ids[i < last.literals.size() ? i + 2 : 1], {0, end, exits.onContinue}));
        } else {
            for (const Id target : {last.ids[1], last.ids[2]})
                statement.blocks.push_back(branch(label, target, {end, exits.onBreak, exits.onContinue}));
        }
        block.push_back(std::move(statement));
        return end;
    }

    Id addJump(Id label, const Instruction& last, const Exits& exits, Block& block) {
        if (last.operation == spv::OpBranch) {
            setPhis(label, last.ids[0], block);
            return last.ids[0];
        }
        if (last.operation == spv::OpBranchConditional) {
            block.push_back({.kind = Kind::If,
                             .operands = {last.ids[0]},
                             .blocks = {{}, branch(label, last.ids[2], exits)},
                             .isLoopTest = true});
            return last.ids[1];
        }
        if (last.operation != spv::OpUnreachable)
            block.push_back({Kind::Return, 0, last.ids});
        return 0;
    }

    /// A caller passes copies, and reads back those of outputs.
    void markOutputs() {
        for (const auto& [id, function] : module_.functions) {
            std::set<Id> loaded;
            forEachStatement(function.body, [&](const Statement& each) {
                if (each.kind == Kind::Load)
                    loaded.insert(each.operands[0]);
            });
            forEachStatement(function.body, [&](const Statement& each) {
                for (size_t i = 0; each.kind == Kind::Call && i < each.operands.size(); ++i)
                    module_.functions.at(each.function).parameters[i].isOutput |= loaded.contains(each.operands[i]);
            });
        }
    }

    Module module_;
    std::map<Id, Id> pointees_;
    std::map<Id, std::vector<Id>> chains_;
    /// The variable that stands for each.
    std::map<Id, Id> phis_;
    std::map<Id, std::vector<Instruction>> blocks_;
    /// Each function's first block.
    std::map<Id, Id> entries_;
    Function* function_ = nullptr;
    std::vector<Instruction>* block_ = nullptr;
    int line_ = 0;
};

} // namespace

Module readModule(std::span<const uint32_t> spirv) {
    return ModuleReader().run(spirv);
}

} // namespace isograd::glsl
