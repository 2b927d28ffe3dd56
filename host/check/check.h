#pragma once

#include "check/report.h"
#include "isograd/scene_source.h"
#include "program/context.h"
#include "scene/scene.h"

#include <functional>

namespace isograd {

class ShapeProbe;

struct ShapeCheckOptions {
    /// How many sets of seeded values to try, after the shape's own. Only fields with a [Range] are seeded.
    int variants = 4;
    uint64_t seed = 0;
    /// Whether to draw the pictures that `toHtml` shows.
    bool pictures = false;
    /// Checks only this object of a scene.
    std::string object;
    /// Called with the share of the work that is done.
    std::function<void(double)> progress;
};

/// Tests each distinct shape of a scene on the device, in the shape's own space. docs/autodiff.md lists what it finds.
CheckReport checkScene(Context& context, const Scene& scene, const ShapeCheckOptions& options = {});
/// The same with kernels that have been made for this scene.
CheckReport checkScene(ShapeProbe& probe, const Scene& scene, const ShapeCheckOptions& options = {});

/// Tests shapes and profiles by name, at their defaults. An operator gets simple operands, and a profile is extruded.
/// `overrides` address a single type as `objects.subject`, and several as `objects.NAME`.
CheckReport checkTypes(Context& context, const std::vector<std::string>& names,
                       const std::vector<std::filesystem::path>& modules = {}, const ShapeCheckOptions& options = {},
                       const std::vector<Override>& overrides = {});

/// Tests what a source names: a scene, every shape and profile of a `.slang` file, or one built-in type.
CheckReport check(Context& context, const SceneSource& source, const ShapeCheckOptions& options = {});

} // namespace isograd
