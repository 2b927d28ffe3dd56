#include "glsl/entries.h"

#include "glsl/dialect.h"

#include <algorithm>
#include <array>
#include <utility>

namespace isograd::glsl {
namespace {

/// Out of a loop or function whose statements are now run just once.
void dropJumps(Block& block, bool keepsBreaks, bool keepsContinues) {
    using enum Statement::Kind;
    for (Statement& each : block) {
        if (each.kind == Return && keepsBreaks)
            each = {Break};
        for (Block& inner : each.blocks)
            dropJumps(inner, keepsBreaks || each.kind == Loop || each.kind == Switch,
                      keepsContinues || each.kind == Loop);
    }
    std::erase_if(block, [&](const Statement& each) {
        return each.kind == Return || (each.kind == Break && !keepsBreaks) ||
               (each.kind == Continue && !keepsContinues);
    });
}

/// The statements that run before and after one that is among them, if it is reached.
struct Surroundings {
    std::vector<const Statement*> before;
    std::vector<const Statement*> after;

    Surroundings(std::span<const Block> blocks, bool isLoop, const Statement* target) {
        bool isPast = false;
        for (const Block& block : blocks) {
            if (!isLoop && std::ranges::none_of(block, [&](const Statement& each) { return &each == target; }))
                continue;
            for (const Statement& each : block) {
                if (&each != target)
                    (isPast ? after : before).push_back(&each);
                isPast |= &each == target;
            }
        }
    }
};

class EntryBuilder {
public:
    using enum Statement::Kind;

    EntryBuilder(Module& module, const Given& given) : module_(module), given_(given), entry_{module.nextId++} {
        for (const auto& [global, value] : given)
            if (module.values.at(global).kind == SsaValue::Kind::Global)
                body_.push_back({Store, 0, {global, value}});
        main_ = &module.functions.at(module.main).body;
        for (const Statement& each : *main_)
            if (each.kind == Store && given.contains(each.operands[0]))
                replaced_.try_emplace(each.operands[0], &each);
    }

    Id field(const Candidate& field) {
        const Id point = computed(floats(3));
        entry_.parameters.push_back({point});
        Statement call{Call, computed(field.function->resultType), {}, {}, spv::OpNop, {}, field.function->id};
        if (field.route.empty())
            addGlobalsOfMain();
        else
            approach(field.route, 0, field.route.size());
        for (size_t i = 0; const Parameter& parameter : field.function->parameters) {
            const Id type = module_.values.at(parameter.value).type;
            Id value = given_.contains(parameter.value) ? given_.at(parameter.value) : module_.filled(type, 0);
            value = i == field.point ? point : field.route.empty() ? value : valueOf(field.route.back()->operands[i]);
            call.operands.push_back(module_.values.at(parameter.value).isVariable() ? variableWith(value) : value);
            ++i;
        }
        body_.push_back(call);
        const Id distance = read(call, field.distance);
        const Id number = field.number ? read(call, *field.number) : module_.filled(floats(1), 0);
        return finish(compute(spv::OpCompositeConstruct, floats(2), {distance, number}));
    }

    Id ray(const Candidate& field) {
        const Route& route = field.route;
        size_t loop = route.size() - 1;
        while (route[loop]->kind != Loop)
            --loop;
        approach(route, 0, loop + 1);
        std::array<Id, 2> points{};
        for (Id& point : points) {
            Block outer = std::exchange(body_, {});
            approach(route, loop + 1, route.size());
            point = variableWith(valueOf(route.back()->operands[field.point]));
            if (&point == points.data())
                finishRound(field, loop);
            outer.push_back({Scope, 0, {}, {std::move(body_)}});
            body_ = std::move(outer);
        }
        const Id pair = module_.nextId++;
        module_.types[pair] = {Type::Kind::Array, floats(3), 2};
        return finish(compute(spv::OpCompositeConstruct, pair, {valueOf(points[0]), valueOf(points[1])}));
    }

    Id picture() {
        for (const Statement& each : *main_)
            add({&each});
        return finish(valueOf(module_.globalNamed(kColor)));
    }

private:
    Id floats(uint32_t count) { return module_.numericType(Type::Kind::Float, count); }
    Id computed(Id type) { return module_.add({SsaValue::Kind::Computed, type}); }

    Id compute(spv::Op operation, Id type, std::vector<Id> operands, std::vector<uint32_t> literals = {}) {
        body_.push_back({Compute, computed(type), std::move(operands), {}, operation, std::move(literals)});
        return body_.back().result;
    }

    Id valueOf(Id operand) {
        if (!module_.values.at(operand).isVariable())
            return operand;
        body_.push_back({Load, computed(module_.values.at(operand).type), {operand}});
        return body_.back().result;
    }

    Id variableWith(Id value) {
        body_.push_back({Store, 0, {module_.add({SsaValue::Kind::Local, module_.values.at(value).type}), value}});
        return body_.back().operands[0];
    }

    /// As a float.
    Id read(const Statement& call, const Output& output) {
        const std::vector<Parameter>& parameters = module_.functions.at(call.function).parameters;
        const auto parameter = std::ranges::find(parameters, output.holder, &Parameter::value);
        Id value = output.holder == 0
                       ? call.result
                       : valueOf(parameter == parameters.end() ? output.holder
                                                               : call.operands[parameter - parameters.begin()]);
        for (const uint32_t index : output.path)
            value = compute(spv::OpCompositeExtract, module_.typeOf(value).part(index), {value}, {index});
        return module_.typeOf(value).kind == Type::Kind::Float ? value
                                                               : compute(spv::OpConvertSToF, floats(1), {value});
    }

    void add(const std::vector<const Statement*>& statements) {
        Block copies;
        for (const Statement* each : statements)
            if (each->kind != Store || !replaced_.contains(each->operands[0]) || replaced_[each->operands[0]] != each)
                copies.push_back(*each);
        dropJumps(copies, false, false);
        body_.insert(body_.end(), copies.begin(), copies.end());
    }

    void addGlobalsOfMain() {
        for (const Statement& each : *main_) {
            if (const std::string name = module_.nameOf(each.function); name == "mainImage" || name == "isograd_main")
                break;
            add({&each});
        }
    }

    Surroundings around(const Route& route, size_t step) const {
        const Statement* outer = step == 0 ? nullptr : route[step - 1];
        if (outer == nullptr || outer->kind == Call)
            return {std::span(outer == nullptr ? main_ : &module_.functions.at(outer->function).body, 1), false,
                    route[step]};
        return {outer->blocks, outer->kind == Loop, route[step]};
    }

    /// Adds what runs before each of these steps of the route.
    void approach(const Route& route, size_t first, size_t end) {
        for (size_t step = first; step < end; ++step) {
            add(around(route, step).before);
            const Statement& call = *route[step];
            for (size_t i = 0; call.kind == Call && step + 1 < route.size() && i < call.operands.size(); ++i) {
                const Id parameter = module_.functions.at(call.function).parameters[i].value;
                const Id value = valueOf(call.operands[i]);
                body_.push_back(module_.values.at(parameter).isVariable()
                                    ? Statement{Store, 0, {parameter, value}}
                                    : Statement{Compute, parameter, {value}, {}, spv::OpCopyObject});
            }
        }
    }

    /// The rest of a round of the march, without the field itself.
    void finishRound(const Candidate& field, size_t loop) {
        const Statement& call = *field.route.back();
        const auto pretended = [&](Id like) { return module_.filled(module_.values.at(like).type, 0.5F); };
        if (module_.typeOf(call.result).kind != Type::Kind::Void)
            body_.push_back({Compute, call.result, {pretended(call.result)}, {}, spv::OpCopyObject});
        for (size_t i = 0; i < call.operands.size(); ++i)
            if (field.function->parameters[i].value == field.distance.holder)
                body_.push_back({Store, 0, {call.operands[i], pretended(call.operands[i])}});
        for (size_t step = field.route.size() - 1; step > loop; --step)
            add(around(field.route, step).after);
    }

    Id finish(Id result) {
        body_.push_back({Return, 0, {result}});
        entry_.resultType = module_.values.at(result).type;
        for (const auto& [global, value] : given_)
            entry_.parameters.push_back({value});
        entry_.body = std::move(body_);
        return module_.functions.emplace(entry_.id, std::move(entry_)).first->first;
    }

    Module& module_;
    const Given& given_;
    const Block* main_ = nullptr;
    /// The store with which `main` starts each given global.
    std::map<Id, const Statement*> replaced_;
    Function entry_;
    Block body_;
};

} // namespace

Id initialValueOf(Module& module, Id global) {
    for (const Statement& each : module.functions.at(module.main).body)
        if (each.kind == Statement::Kind::Store && each.operands[0] == global)
            return module.values.at(each.operands[1]).kind == SsaValue::Kind::Constant ? each.operands[1] : 0;
    return module.filled(module.values.at(global).type, 0);
}

Id addFieldEntry(Module& module, const Candidate& field, const Given& given) {
    return EntryBuilder(module, given).field(field);
}

Id addRayEntry(Module& module, const Candidate& field, const Given& given) {
    return EntryBuilder(module, given).ray(field);
}

Id addPictureEntry(Module& module, const Given& given) {
    return EntryBuilder(module, given).picture();
}

} // namespace isograd::glsl
