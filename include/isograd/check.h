#pragma once

// Testing the distances and derivatives of shapes. docs/autodiff.md lists what is found.

#include "isograd/engine.h"
#include "isograd/monitor.h"
#include "isograd/scene_source.h"

#include <cstdint>

namespace isograd {

struct CheckOptions {
    /// Only this object of a scene.
    std::string object = {};
    /// Sets of seeded values to try for each type, after the shape's own. Only fields with a `[Range]` are seeded.
    int variants = 4;
    std::uint64_t seed = 0;
    /// An HTML file for slices, normals and their errors.
    std::filesystem::path report = {};
};

struct CheckFinding {
    /// The object's name, which is empty for a type that is checked on its own, and its shape's type.
    std::string object;
    std::string type;
    /// "not-finite", "wrong-gradient" and so on.
    std::string kind;
    /// False for a note.
    bool fails = true;
    /// Its path from the object, such as "shape.a.radius"; empty if the finding is not about one.
    std::string parameter;
    std::string message;
    std::string mend;
};

struct CheckResult {
    bool passed = false;
    std::vector<CheckFinding> findings;
    /// The whole report, with all its figures, as `isograd check` prints it without and with `--json`.
    std::string text;
    std::string json;
};

/// Tests what the source names: each distinct shape of a scene, every shape and profile of a `.slang` file, or one
/// built-in type.
CheckResult checkShapes(const Engine& engine, const SceneSource& source, const CheckOptions& options = {},
                        const Monitor& monitor = {});

} // namespace isograd
