#pragma once

#include "compiler/shader_file.h"

namespace isograd::glsl {

/// The code of one pass after that of "Common", as Shadertoy compiles it.
class Listing {
public:
    Listing(const ShaderFile& shader, const ShaderPass& pass);

    /// In ASCII, with "\n" ending each line and no `#version`. Each byte keeps its place.
    const std::string& code() const { return code_; }
    const ShaderPass& pass() const { return *pass_; }

    /// As `ShaderPass::start` counts.
    size_t offsetInFile(size_t offset) const;

    /// "cave.glsl:12", or "cave.json: Common:12".
    std::string place(int line) const;
    /// The place and a message, above the line itself.
    std::string describe(int line, std::string_view message) const;
    std::string fileName() const { return file_.string(); }

private:
    std::filesystem::path file_;
    const ShaderPass* common_;
    const ShaderPass* pass_;
    std::string code_;
    size_t commonLength_ = 0;
    int commonLines_ = 0;
};

} // namespace isograd::glsl
