#pragma once

#include "compiler/compiler.h"
#include "scene/scene.h"

#include <optional>

namespace isograd {

enum class Language { Glsl, Hlsl, Metal, Wgsl, Slang };

/// The language that a file's extension names. Throws InputError if there is none.
Language languageFor(const std::filesystem::path& file);

struct ExportOptions {
    Language language = Language::Glsl;
    /// If it is not given: the staged subject, or else all objects.
    std::optional<std::string> object;
    /// Starts every name in the file, so that several exports can share a shader.
    std::string name = "scene";
    /// Adds a `mainImage` that draws the shapes. For GLSL only.
    bool isForShadertoy = false;
};

/// Source code with no imports, bindings or entry point, which defines these for the scene's objects as they are now:
///
///     float sceneDistance(float3 p);
///     float3 sceneGradient(float3 p);
///     float3 sceneNormal(float3 p);
///     int sceneObject(float3 p);
///
/// It needs no device, and takes a slope that is not given for 1: see slopes.h.
/// The GLSL is also valid as GLSL ES 3.00, which WebGL 2 takes.
std::string exportScene(Compiler& compiler, const Scene& scene, const ExportOptions& options);

} // namespace isograd
