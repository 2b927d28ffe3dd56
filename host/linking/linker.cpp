#include "linking/linker.h"

#include "codegen/loaders.h"
#include "linking/function_copy.h"

#include <tuple>

namespace isograd {
namespace {

using namespace spirv;

constexpr std::string_view kHolePrefix = "linked_";

/// Most records fit these. They are read ahead of a switch, as a software device pays for the reads of every case.
constexpr uint32_t kQuadsAhead = 2;
static_assert(kQuadsAhead <= kPaddingQuads);

/// The value whose code is being copied: a whole record, or an operand within one. Outside any, `type` is null.
struct Place {
    const Layout* type = nullptr;
    uint32_t word = 0;
    Id recordType = 0;
};

/// A hole, as one call of it stands in a module.
struct Hole {
    const IndexedModule* module;
    Id function;

    std::string_view method() const { return module->nameOf(function).substr(kHolePrefix.size()); }
};

/// Slang has passed a hole's first argument through memory, where it cannot be followed.
struct HiddenConstant : std::exception {};

class Linker {
public:
    Linker(const LinkInput& input, const SceneTypes& types, const std::map<uint32_t, uint32_t>& features,
           const FunctionFinder& functionsOf)
        : kernel_(input.module), functionsOf_(functionsOf), types_(types), writer_(input.kernel, kernel_, features) {}

    CompiledKernel run() { return writer_.finish(instantiate(kernel_, kernel_.entryPoint().words[2], {}).function); }

private:
    Callee instantiate(const IndexedModule& module, Id function, const Place& place) {
        const std::tuple key(&module, function, place.type, place.word, place.recordType);
        if (const auto found = instances_.find(key); found != instances_.end())
            return found->second;
        const auto resolveHere = [&](const Operation& call, const Lookup& valueOf) {
            return resolve({&module, call.operands()[0]}, call.operands().subspan(1), valueOf, place);
        };
        return instances_[key] = copyFunction(writer_, module, function, place.recordType, resolveHere);
    }

    Callee resolve(const Hole& hole, Instruction arguments, const Lookup& valueOf, const Place& place) {
        if (!hole.module->nameOf(hole.function).starts_with(kHolePrefix)) {
            // A function of a user's may have effects, so the call stays.
            Callee callee = instantiate(*hole.module, hole.function, place);
            callee.value.reset();
            return callee;
        }
        if (hole.method() == "material")
            return {.value = types_.materialIndex(*place.type)};
        const Known known = valueOf(arguments[0]);
        if (!known)
            throw HiddenConstant();
        const uint32_t first = *known;
        if (hole.method() == "word")
            return {.word = place.word + types_.wordOf(*place.type, first)};
        if (hole.method() == "wordOffset")
            return {.value = types_.wordOf(*place.type, first)};
        if (hole.method() == "operandOffset")
            return {.value = place.type->fields.at(first - kOperands).offset};
        if (first == kSelf)
            return method(hole, place);
        if (first < kOperands)
            return choice(hole, types_.lists.at(first));
        const Field& field = place.type->fields.at(first - kOperands);
        if (field.kind == FieldKind::Parts)
            return choice(hole, field.layout->arguments);
        return method(hole, {field.layout, place.word + field.offset, place.recordType});
    }

    /// What a hole does for one value.
    Callee method(const Hole& hole, const Place& place) {
        if (hole.method().starts_with("ask"))
            return instantiate(*hole.module, hole.function, place);
        const IndexedModule& module = functionsOf_(
            *place.type, hole.method().ends_with("Backward") ? FunctionSet::Derivatives : FunctionSet::Values);
        return instantiate(module, module.functionNamed(types_.functionName(*place.type, hole.method())), place);
    }

    /// The same for a record of any of these types.
    Callee choice(const Hole& hole, const TypeList& list) {
        const std::tuple key(hole.module, hole.function, &list);
        if (const auto found = choices_.find(key); found != choices_.end())
            return found->second;
        std::vector<Case> cases;
        std::vector<Known> values;
        for (uint32_t i = 0; i < list.size(); ++i) {
            if (list[i] == nullptr)
                continue;
            const uint32_t quads = std::max((list[i]->words + kWordsPerQuad - 1) / kWordsPerQuad, 1U);
            const Id recordType = writer_.declare(spv::OpTypeArray, 0, {quadType(), uintConstant(quads)});
            const Callee callee = method(hole, {list[i], 0, recordType});
            cases.push_back({i, quads, recordType, callee.function});
            values.push_back(callee.value);
        }
        return choices_[key] = {.function = writeSwitch(hole, cases), .value = commonValue(values)};
    }

    struct Case {
        uint32_t type;
        uint32_t quads;
        Id recordType;
        Id function;
    };

    /// A function with the hole's parameters, which reads the record and calls the case for its type.
    Id writeSwitch(const Hole& hole, const std::vector<Case>& cases) {
        const IndexedModule& anyModule = functionsOf_(*types_.lists.back().front(), FunctionSet::Values);
        const Id readQuad = instantiate(anyModule, anyModule.functionNamed("quadAt_"), {}).function;
        const IndexedFunction& original = hole.module->function(hole.function);
        const Id resultType = writer_.import(*hole.module, original.head->type);
        Words code;
        const auto compute = [&](spv::Op operation, Id type, const Words& operands) {
            Words all = {type, writer_.newId()};
            all.insert(all.end(), operands.begin(), operands.end());
            appendInstruction(code, operation, all);
            return all[1];
        };
        const Id id = compute(spv::OpFunction, resultType,
                              {spv::FunctionControlMaskNone, writer_.import(*hole.module, original.head->words[4])});
        Words arguments;
        for (const Operation& parameter : original.parameters)
            arguments.push_back(compute(spv::OpFunctionParameter, writer_.import(*hole.module, parameter.type), {}));
        appendInstruction(code, spv::OpLabel, {writer_.newId()});

        const Id type = compute(spv::OpCompositeExtract, writer_.uintType(), {arguments[1], 0});
        const Id start = compute(spv::OpCompositeExtract, writer_.uintType(), {arguments[1], 1});
        const auto readUpTo = [&](Words quads, uint32_t count) {
            for (auto i = static_cast<uint32_t>(quads.size()); i < count; ++i)
                quads.push_back(
                    compute(spv::OpFunctionCall, quadType(),
                            {readQuad, compute(spv::OpIAdd, writer_.uintType(), {start, uintConstant(i)})}));
            quads.resize(count);
            return quads;
        };
        const Words ahead = readUpTo({}, kQuadsAhead);
        const auto call = [&](const Case& each) {
            Words operands = {each.function};
            operands.insert(operands.end(), arguments.begin(), arguments.end());
            operands.push_back(compute(spv::OpCompositeConstruct, each.recordType, readUpTo(ahead, each.quads)));
            return compute(spv::OpFunctionCall, resultType, operands);
        };

        Id result = 0;
        if (cases.size() < 2) {
            result = cases.empty() ? writer_.declare(spv::OpConstantNull, resultType, {}) : call(cases[0]);
        } else {
            Words labels(cases.size() + 1);
            std::ranges::generate(labels, [&] { return writer_.newId(); });
            Words targets = {type, labels[cases.size() - 1]};
            for (size_t i = 0; i + 1 < cases.size(); ++i)
                targets.insert(targets.end(), {cases[i].type, labels[i]});
            appendInstruction(code, spv::OpSelectionMerge, {labels.back(), spv::SelectionControlMaskNone});
            appendInstruction(code, spv::OpSwitch, targets);
            Words incoming;
            for (size_t i = 0; i < cases.size(); ++i) {
                appendInstruction(code, spv::OpLabel, {labels[i]});
                incoming.insert(incoming.end(), {call(cases[i]), labels[i]});
                appendInstruction(code, spv::OpBranch, {labels.back()});
            }
            appendInstruction(code, spv::OpLabel, {labels.back()});
            result = compute(spv::OpPhi, resultType, incoming);
        }
        appendInstruction(code, spv::OpReturnValue, {result});
        appendInstruction(code, spv::OpFunctionEnd, {});
        writer_.addFunction(code);
        return id;
    }

    Id quadType() { return writer_.declare(spv::OpTypeVector, 0, {writer_.floatType(), kWordsPerQuad}); }
    Id uintConstant(uint32_t value) { return writer_.constant(writer_.uintType(), value); }

    const IndexedModule& kernel_;
    const FunctionFinder& functionsOf_;
    const SceneTypes& types_;
    ModuleWriter writer_;
    std::map<std::tuple<const IndexedModule*, Id, const Layout*, uint32_t, Id>, Callee> instances_;
    std::map<std::tuple<const IndexedModule*, Id, const TypeList*>, Callee> choices_;
};

} // namespace

std::optional<CompiledKernel> link(const LinkInput& input, const SceneTypes& types,
                                   const std::map<uint32_t, uint32_t>& features, const FunctionFinder& functionsOf) {
    try {
        return Linker(input, types, features, functionsOf).run();
    } catch (const HiddenConstant&) {
        return std::nullopt;
    }
}

} // namespace isograd
