#pragma once

#include "codegen/loaders.h"
#include "scene/scene.h"

namespace isograd {

/// Starts the name of each stand-in, and of its functions.
constexpr std::string_view kStandInPrefix = "Linked_";

/// A stand-in for each shape type with a user's code in it. There are none unless that leaves no user's code in the
/// scene's kernels.
StandIns chooseStandIns(const Scene& scene);

/// The module that defines them. It depends only on how many quads each has.
std::string generateStandIns(const StandIns& standIns);

/// A kernel that is never run, with the functions that they call.
std::string generateShapeFunctions(const Scene& scene, const StandIns& standIns);

} // namespace isograd
