#include "glsl/ports.h"

#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace isograd::glsl {
namespace {

bool isNumbers(const Type& type) {
    return type.count == 0 || type.kind == Type::Kind::Vector;
}

Port portFor(Module& module, Input input, Id holder, Id initial) {
    const Id type = module.values.at(holder).type;
    Port port{std::move(input), holder, module.add({SsaValue::Kind::Computed, type})};
    if (!isNumbers(module.types.at(type)))
        return port;
    constexpr std::array kResolution = {"1280.0", "720.0", "1.0", "0.0"};
    const SsaValue& start = module.values.at(initial);
    for (size_t i = 0; i < std::max(module.types.at(type).count, 1U); ++i) {
        const uint32_t bits = start.parts.empty() ? start.bits : module.values.at(start.parts[i]).bits;
        const Type::Kind kind = module.scalarOf(type);
        port.initial.push_back(
            kind == Type::Kind::Float
                ? (port.input.isResolution ? kResolution.at(i) : floatLiteral(std::bit_cast<float>(bits)))
            : kind == Type::Kind::Bool ? (bits != 0 ? "true" : "false")
                                       : std::to_string(std::bit_cast<int32_t>(bits)));
    }
    return port;
}

/// A scene holds integers as floats.
bool fitsInAScene(const Port& port) {
    return std::ranges::all_of(port.initial, [](const std::string& number) {
        return number.find_first_of(".e") != std::string::npos ? !number.starts_with("asfloat") : number.size() < 8;
    });
}

} // namespace

std::vector<Port> findPorts(CompiledPass& pass, const Listing& listing) {
    Module& module = pass.module;
    std::vector<Port> ports;
    for (const Input& input : pass.inputs) {
        const Id global = module.globalNamed(input.name);
        if (global == 0)
            continue;
        if (!isNumbers(module.typeOf(global)) && module.nameOf(module.values.at(global).type) != kChannelType)
            throw InputError(fmt::format("{}: the uniform '{}' is no number, vector or sampler, so nothing can give it",
                                         listing.fileName(), input.name));
        const Id initial = initialValueOf(module, global);
        ports.push_back(
            portFor(module, input, global, initial != 0 ? initial : module.filled(module.values.at(global).type, 0)));
    }
    std::map<Id, int> stores;
    for (const auto& [id, function] : module.functions)
        forEachStatement(function.body, [&](const Statement& each) {
            stores[each.kind == Statement::Kind::Store ? each.operands[0] : 0]++;
        });
    for (const Constant& constant : pass.constants) {
        const Id global = module.globalNamed(constant.standIn);
        const Id initial = global != 0 ? initialValueOf(module, global) : 0;
        if (const Id own = module.globalNamed(constant.name);
            initial == 0 || (constant.isVariable && (own == 0 || stores[own] > 1)))
            continue;
        Port port = portFor(module, {constant.name}, global, initial);
        port.constant = &constant;
        if (fitsInAScene(port))
            ports.push_back(std::move(port));
    }
    return ports;
}

void addArgumentPorts(Module& module, const Candidate& field, std::vector<Port>& ports) {
    for (size_t i = 0; const Parameter& parameter : field.function->parameters) {
        const std::string name = module.nameOf(parameter.value);
        if (i++ != field.point && !parameter.isOutput && isNumbers(module.typeOf(parameter.value)))
            ports.push_back(portFor(module, {name, name == "t" || name == "time" ? 1.0F : 0.0F}, parameter.value,
                                    module.filled(module.values.at(parameter.value).type, 0)));
    }
}

void removeLoopLengths(const Module& module, const ProgramSlice& slice, std::vector<Port>& ports) {
    DataFlow flow(module);
    std::set<Id> comparisons;
    for (const Function* function : slice.functions()) {
        DataFlow logic(module);
        forEachStatement(function->body, [&](const Statement& each) {
            if (!slice.needs(each))
                return;
            flow.addLinked(each, function->id);
            const auto isBool = [&](Id value) { return module.typeOf(value).kind == Type::Kind::Bool; };
            if (std::ranges::all_of(each.operands, isBool))
                logic.addLocal(each);
            if (each.isLoopTest)
                comparisons.merge(logic.sourcesOf(each.operands[0]));
        });
    }
    const Id point = slice.functions().back()->parameters[0].value;
    for (const Id comparison : comparisons)
        if (const std::set<Id> sources = flow.sourcesOf(comparison); !sources.contains(point))
            std::erase_if(ports,
                          [&](const Port& port) { return port.constant != nullptr && sources.contains(port.value); });
}

Given givenBy(std::span<const Port> ports) {
    Given given;
    for (const Port& port : ports)
        given[port.holder] = port.value;
    return given;
}

} // namespace isograd::glsl
