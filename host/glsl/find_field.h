#pragma once

// Which function of a shader is its distance field, and how the shader calls it.

#include "glsl/module.h"

#include <optional>

namespace isograd::glsl {

/// One scalar that a function gives.
struct Output {
    /// Its result if this is 0; else an `out` parameter, or a global.
    Id holder = 0;
    /// Indices into that.
    std::vector<uint32_t> path = {};

    auto operator<=>(const Output&) const = default; // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads this.
};

/// From a statement of `main` to a call: each is a call of the function that has the next, or holds the next.
using Route = std::vector<const Statement*>;

/// A function of a `vec3` that gives a float.
struct Candidate {
    const Function* function = nullptr;
    /// The index of that `vec3` among its parameters.
    size_t point = 0;
    Output distance = {};
    /// The material's.
    std::optional<Output> number = {};
    /// To the first call that best shows it to be marched. Empty if the shader never calls it.
    Route route = {};

    /// In a loop, what it gives moves the point at which it is called next.
    bool isMarched = false;
    /// It is called in a loop that neither marches it nor asks whether it is small, as is the density of a cloud.
    bool isDensity = false;
    /// It gives the ground's height, and not the distance to it.
    bool isHeight = false;
    /// How much speaks for it. 0 if too little does.
    int score = 0;
};

/// The likeliest first.
std::vector<Candidate> findCandidates(const Module& module);

} // namespace isograd::glsl
