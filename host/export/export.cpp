#include "export/export.h"

#include "base/text.h"
#include "codegen/bake.h"
#include "export/standalone.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "platform/installation.h"
#include "program/kernel_source.h"
#include "scene/path.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace isograd {
namespace {

Target targetOf(Language language) {
    switch (language) {
    case Language::Glsl:
        return Target::Glsl;
    case Language::Metal:
        return Target::Metal;
    case Language::Wgsl:
        return Target::Wgsl;
    case Language::Hlsl:
    case Language::Slang: // Slang reads HLSL, which needs neither the library nor the user's modules.
        break;
    }
    return Target::Hlsl;
}

void checkOptions(const ExportOptions& options) {
    const std::string& name = options.name;
    // GLSL reserves what starts with "gl_".
    if (name.empty() || name == "gl" || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
        !std::ranges::all_of(name, [](unsigned char c) { return c < 0x80 && std::isalnum(c) != 0; }))
        throw InputError(
            fmt::format("--name: expected a letter and then letters or digits, such as 'gear2', not '{}'", name));
    if (options.isForShadertoy && options.language != Language::Glsl)
        throw InputError("Shadertoy takes GLSL; write a .glsl file");
}

std::vector<const Object*> chooseObjects(const Scene& scene, const ExportOptions& options) {
    std::vector<const Object*> chosen;
    for (const size_t index : scene.chooseObjects(options.object, "export"))
        chosen.push_back(&scene.objects[index]);
    return chosen;
}

/// A name that cannot end its comment or run on to the next line. The languages disagree on what breaks a line.
std::string forComment(std::string_view name) {
    std::string quoted = quoteString(name);
    std::ranges::replace_if(
        quoted, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
    return quoted;
}

std::string introduction(const Scene& scene, const std::vector<const Object*>& objects, const std::string& name) {
    std::string text = fmt::format(
        "// The shapes of {1}, written by isograd {2}. Each function takes a point in the world, with +y up.\n//\n"
        "//     {0}Distance(p)   the signed distance, negative inside; it is a safe step for a march\n"
        "//     {0}Gradient(p)   its gradient, by automatic differentiation\n"
        "//     {0}Normal(p)     the gradient's direction\n"
        "//     {0}Object(p)     the number of the nearest object:\n",
        name, forComment(scene.file.filename().string()), isogradVersion());
    for (size_t i = 0; i < objects.size(); ++i)
        text += fmt::format("//         {} {}\n", i, forComment(objects[i]->name));
    return text + '\n';
}

/// A file of slang/exporting, with its $NAME filled in.
std::string addition(const std::string& file, const std::string& name) {
    return '\n' + replaceAll(readTextFile(slangFolder() / "exporting" / file), "$NAME", name);
}

std::string shadertoyImage(const Scene& scene, const std::string& name) {
    std::string text = addition("shadertoy.glsl.in", name);
    // A user's camera may lack any of these.
    const auto fill = [&](const std::string& key, size_t count, std::string numbers) {
        if (const Field* field = scene.camera.layout->field(key); field != nullptr && field->words() == count)
            numbers = fmt::format("{:#}", fmt::join(scene.get("camera." + key), ", "));
        text = replaceAll(text, '$' + key, numbers);
    };
    fill("position", 3, "0.0, 1.5, 4.0");
    fill("target", 3, "0.0");
    fill("fov", 1, "45.0");
    return text;
}

} // namespace

Language languageFor(const std::filesystem::path& file) {
    const std::map<std::string, Language> languages{{".glsl", Language::Glsl},
                                                    {".hlsl", Language::Hlsl},
                                                    {".metal", Language::Metal},
                                                    {".wgsl", Language::Wgsl},
                                                    {".slang", Language::Slang}};
    if (const auto found = languages.find(lowercaseExtension(file)); found != languages.end())
        return found->second;
    throw InputError(
        fmt::format("{}: the extension picks the language; use .glsl, .hlsl, .metal, .wgsl or .slang", file.string()));
}

void requireExportable(const Scene& scene, const ExportOptions& options) {
    checkOptions(options);
    bakeObjects(scene, chooseObjects(scene, options));
}

std::string exportScene(Compiler& compiler, const Scene& scene, const ExportOptions& options) {
    checkOptions(options);
    const std::vector<const Object*> objects = chooseObjects(scene, options);
    CompileRequest request = withUsersCode(
        {.module = "exporting.functions", .generated = {{"baked_scene", bakeObjects(scene, objects)}}}, scene);
    request.target = targetOf(options.language);

    std::string code = withPrefix(withoutEntryPoint(compiler.compile(request).text), options.name);
    if (options.language == Language::Glsl)
        code = withConstructors(code);
    if (options.language == Language::Slang)
        code += addition("derivatives.slang.in", options.name);
    if (options.isForShadertoy)
        code += shadertoyImage(scene, options.name);
    return introduction(scene, objects, options.name) + code;
}

} // namespace isograd
