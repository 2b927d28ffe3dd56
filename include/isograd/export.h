#pragma once

// A scene's shapes as shader code with no imports, bindings or entry point. See docs/library.md. The code defines
//
//     float sceneDistance(float3 p);
//     float3 sceneGradient(float3 p);
//     float3 sceneNormal(float3 p);
//     int sceneObject(float3 p);

#include "isograd/engine.h"
#include "isograd/monitor.h"
#include "isograd/scene_source.h"

namespace isograd {

/// The GLSL is also valid as GLSL ES 3.00, which WebGL 2 takes.
enum class Language { Glsl, Hlsl, Metal, Wgsl, Slang };

struct ExportOptions {
    Language language = Language::Glsl;
    /// If it is not given: the staged subject, or else all objects.
    std::optional<std::string> object = {};
    /// Starts every name in the file, so that several exports can share a shader.
    std::string name = "scene";
    /// Adds a `mainImage` that draws the shapes. For GLSL only.
    bool isForShadertoy = false;
};

/// Writes the shapes as they are at `time`, in seconds. The file's extension replaces `options.language`.
/// `LoadedScene::exportShader` returns the code.
void exportShader(const Engine& engine, const SceneSource& source, const std::filesystem::path& file,
                  const ExportOptions& options = {}, double time = 0, const Monitor& monitor = {});

} // namespace isograd
