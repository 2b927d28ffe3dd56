// Puts bare types into a scene, so that they can be checked.

#include "base/text.h"
#include "check/check.h"
#include "compiler/shader_file.h"
#include "io/load.h"
#include "io/stage.h"
#include "isograd/error.h"
#include "program/program.h"
#include "scene/path.h"

#include <fmt/format.h>

#include <algorithm>

namespace isograd {

namespace {

bool isCheckable(const TypeInfo& type) {
    return type.kind == TypeKind::Shape || type.kind == TypeKind::Profile;
}

/// No scene can give a generic argument such as `let N : int`.
bool canBeMade(const TypeInfo& type) {
    return std::ranges::none_of(type.parameters, [](const GenericParameter& parameter) {
        return parameter.isValue || parameter.kind == TypeKind::Plain;
    });
}

const TypeInfo& findCheckable(const Catalog& catalog, const std::string& name) {
    const TypeInfo* found = catalog.find(name);
    if (found != nullptr && isCheckable(*found))
        return *found;
    if (found != nullptr)
        throw InputError(name + " is not a shape or a profile, so it has no field to check");
    std::vector<std::string> names;
    for (const TypeInfo& type : catalog.types)
        if (isCheckable(type))
            names.push_back(type.name);
    throw InputError(fmt::format("there is no file or shape '{}'{}", name, didYouMean(name, names)));
}

} // namespace

CheckReport checkTypes(Context& context, const std::vector<std::string>& names,
                       const std::vector<std::filesystem::path>& modules, const ShapeCheckOptions& options,
                       const std::vector<Override>& overrides) {
    const Catalog catalog = context.compiler().reflect(modules);
    const std::string source = modules.empty() ? join(names, ", ") : modules[0].string();

    std::vector<std::string> quoted;
    quoted.reserve(modules.size());
    for (const std::filesystem::path& module : modules)
        quoted.push_back(quoteString(std::filesystem::absolute(module).string()));
    std::string text = fmt::format("format = 1\nmodules = [{}]\n", join(quoted, ", "));
    std::vector<std::string> skipped;
    for (const std::string& name : names) {
        if (const TypeInfo& type = findCheckable(catalog, name); canBeMade(type))
            text += fmt::format("objects.{}.shape = {}\n", names.size() == 1 ? "subject" : quoteKey(name),
                                stagedShape(type, catalog));
        else
            skipped.push_back(name + ": a scene cannot give its generic arguments; check a shape that uses it");
    }
    if (skipped.size() == names.size())
        throw InputError(join(skipped, "\n"));

    Scene scene = loadScene(context.compiler(), {.file = source, .text = text, .overrides = overrides});
    scene.isStaged = true;
    CheckReport report = checkScene(context, scene, options);
    report.skipped = skipped;
    return report;
}

CheckReport check(Context& context, const SceneSource& source, const ShapeCheckOptions& options) {
    if (!isForStage(source) || isStagedMesh(source))
        return checkScene(context, loadScene(context.compiler(), source), options);
    // The stage may give it a thickness.
    if (isShaderFile(source.file))
        return checkScene(context, Program(context, loadScene(context.compiler(), source)).scene(), options);
    const std::vector<std::filesystem::path> modules = stagedModules(source);
    if (modules.empty() || !source.stagedType.empty())
        return checkTypes(context, {modules.empty() ? source.file.string() : source.stagedType}, modules, options,
                          source.overrides);

    std::vector<std::string> names;
    for (const TypeInfo& type : context.compiler().reflect(modules).types)
        if (type.isUser && isCheckable(type))
            names.push_back(type.name);
    if (names.empty())
        throw InputError(source.file.string() +
                         ": there is nothing to check, as no struct implements ISDF or IProfile");
    return checkTypes(context, names, modules, options, source.overrides);
}

} // namespace isograd
