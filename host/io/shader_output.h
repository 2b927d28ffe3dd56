#pragma once

// A GLSL shader with its constants as a scene has them.

#include "compiler/catalog.h"
#include "compiler/shader_file.h"
#include "scene/scene.h"

namespace isograd {

class ShaderOutput {
public:
    /// Reads the shader. Throws an InputError unless the scene has just one shape from a shader, and `file` is of that
    /// shader's kind.
    ShaderOutput(const std::filesystem::path& file, const Scene& scene);

    /// Whether the value is one of its constants.
    bool holds(const Value& value) const;

    const ShaderFile& source() const { return source_; }

    /// The shader's own bytes, but for the numbers that differ in this copy of the scene.
    std::string bytes(const Scene& scene) const;

private:
    /// Returns the shader's file.
    std::filesystem::path findShape(const std::filesystem::path& file, const Scene& scene);

    /// The shape's fields that stand in the code.
    std::vector<Value> constants_;
    const TypeInfo* type_ = nullptr;
    ShaderFile source_;
};

} // namespace isograd
