#pragma once

#include "glsl/entries.h"
#include "glsl/expressions.h"
#include "glsl/flow.h"
#include "glsl/front_end.h"

namespace isograd::glsl {

/// What a shader takes from outside: an input, a constant, or an argument that nothing gives.
struct Port {
    Input input;
    /// The global or the parameter that it sets, and the entries' parameter for it.
    Id holder = 0;
    Id value = 0;
    /// Its components at the start, in Slang. None for a channel.
    std::vector<std::string> initial = {};
    const Constant* constant = nullptr;

    bool isChannel() const { return initial.empty(); }
};

/// Inputs first, and then the constants that nothing assigns to.
std::vector<Port> findPorts(CompiledPass& pass, const Listing& listing);

/// Adds the further arguments of a field that the shader never calls.
void addArgumentPorts(Module& module, const Candidate& field, std::vector<Port>& ports);

/// Takes out the constants that set how often a loop of the slice runs, wherever the point is.
void removeLoopLengths(const Module& module, const ProgramSlice& slice, std::vector<Port>& ports);

Given givenBy(std::span<const Port> ports);

} // namespace isograd::glsl
