#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace isograd {

/// Replaces one key of a scene before it is checked, as `--set PATH=VALUE` does.
struct Override {
    std::string path;
    /// In TOML. What is no TOML value, such as a bare word, is a string.
    std::string value;
    /// The option that errors name.
    std::string origin = "--set";

    /// Splits "PATH=VALUE".
    static Override parse(const std::string& assignment);
};

/// Where a scene comes from.
struct SceneSource {
    /// A TOML file; or a `.slang` file, a GLSL shader, a mesh or a type's name, to show on the default stage.
    std::filesystem::path file;
    /// TOML to read in place of the file, which then only names the scene and anchors its relative paths.
    std::optional<std::string> text = std::nullopt;
    /// Applied in order.
    std::vector<Override> overrides = {};
    /// The type to stage from a `.slang` file. If empty, the file's last shape, or else its last other type.
    std::string stagedType = {};
    /// A program made the text, so messages give no lines of it.
    bool isGenerated = false;
    /// The distance function to stage from a GLSL shader. If empty, the one that it marches.
    std::string function = {};
};

} // namespace isograd
