#pragma once

// GLSL as Shadertoy keeps it: a plain file, or the site's JSON export. host/glsl turns it into Slang.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace isograd {

/// By the extension: .glsl, .frag or .json.
bool isShaderFile(const std::filesystem::path& file);

/// A module's file. A shader's may go on with the function to take, as in "cave.glsl#walls".
struct ModuleName {
    std::filesystem::path file;
    std::string function = {};

    static ModuleName of(const std::filesystem::path& name);
    std::filesystem::path spelled() const { return file.native() + (function.empty() ? "" : "#" + function); }
    bool isShader() const { return isShaderFile(file); }
};

/// With this function, a shader's module is a compute shader that paints its picture.
inline constexpr const char* kPictureFunction = "mainImage";

/// What an export says of an `iChannel`.
struct ShaderChannel {
    enum class Source { Picture, Keyboard, Pass, Sound, Video };

    Source source = Source::Picture;
    bool isClamped = false;
    bool isNearest = false;
    bool isMipped = true;
    bool isFlipped = true;
    bool isSrgb = false;
    bool isVolume = false;

    /// Such as "another pass", if no file can be what it shows; else empty.
    std::string liveSource() const;
};

struct ShaderPass {
    enum class Kind { Image, Common, Buffer, Sound };

    Kind kind = Kind::Image;
    /// Empty in a plain file.
    std::string name = {};
    /// Byte for byte as in the file.
    std::string code = {};
    /// The length of the code of the passes before it. Places in a shader are counted through all.
    size_t start = 0;
    /// By their names.
    std::map<std::string, ShaderChannel> channels = {};
};

/// Puts `text` in the place of `length` bytes.
struct TextEdit {
    size_t offset = 0;
    size_t length = 0;
    std::string text;
};

/// The edits must not overlap.
std::string edited(std::string_view text, std::vector<TextEdit> edits);

class ShaderFile {
public:
    static constexpr size_t kMaxBytes = size_t{4} << 20;

    /// Throws an InputError that names the file.
    explicit ShaderFile(std::filesystem::path file);

    const std::filesystem::path& file() const { return file_; }
    const std::string& bytes() const { return bytes_; }
    const std::vector<ShaderPass>& passes() const { return passes_; }
    /// Null if it has none.
    const ShaderPass* find(ShaderPass::Kind kind) const;

    std::string_view codeAt(size_t offset, size_t length) const;

    /// The file's bytes, with edits to its code.
    std::string withEdits(const std::vector<TextEdit>& edits) const;

private:
    bool isExport() const;
    void readExport();

    std::filesystem::path file_;
    std::string bytes_;
    std::vector<ShaderPass> passes_;
};

} // namespace isograd
