#include "compiler/worker/shaders.h"

#include "base/text.h"
#include "compiler/outcome_cache.h"
#include "glsl/translate.h"

#include <fmt/core.h>

namespace isograd {
namespace {

constexpr std::string_view kTranslationEnding = "#.slang";

} // namespace

std::filesystem::path nameForSlang(const std::filesystem::path& module) {
    return module.native() + std::string(ModuleName::of(module).isShader() ? kTranslationEnding : "");
}

std::optional<ModuleName> shaderBehind(const std::filesystem::path& path) {
    const std::string& name = path.native();
    if (!name.ends_with(kTranslationEnding))
        return std::nullopt;
    return ModuleName::of(name.substr(0, name.size() - kTranslationEnding.size()));
}

std::string translateShader(const ShaderFile& shader, const std::string& function, const std::set<std::string>& taken,
                            const std::filesystem::path& cache) {
    // Slang's own types, of which a file might have the name.
    static const std::set<std::string> kSlangs = {"Array", "Buffer", "Numbers", "Optional",
                                                  "Ptr",   "String", "This",    "Tuple"};
    std::string type = typeNameFor(shader.file().stem().string() + " " + function, "Shader");
    type += taken.contains(type) || kSlangs.contains(type) ? "Shader" : "";
    const DiskCache disk(cache.empty() ? cache : cache / "glsl");
    const std::string key = fmt::format("{} {} {} {} {}", compilerHash(), type, function,
                                        shader.file().extension().string(), shader.bytes());
    if (std::optional<std::string> known = disk.load(key))
        return *known;
    std::string slang =
        function == kPictureFunction ? glsl::translatePicture(shader) : glsl::translateField(shader, function, type);
    disk.store(key, slang);
    return slang;
}

} // namespace isograd
