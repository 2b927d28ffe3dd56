#include "io/inputs.h"

#include "compiler/catalog.h"
#include "compiler/shader_file.h"
#include "io/mesh_sources.h"
#include "io/origin.h"
#include "io/toml.h"
#include "io/tree.h"

#include <set>

namespace isograd {
namespace {

/// Any string may be a file's name, even one that an override hides or that only `[compare]` lists.
void collectStrings(const Node& node, std::set<std::string>& strings) {
    if (node.isString())
        strings.insert(node.text);
    for (const Node& child : node.children)
        collectStrings(child, strings);
}

} // namespace

std::vector<std::filesystem::path> filesUsedBy(const Scene& scene) {
    std::set<std::string> names;
    collectStrings(parseToml(scene.origin->text, scene.name()), names);
    for (const Override& override : scene.origin->source.overrides)
        collectStrings(parseOverrideValue(override.value), names);

    std::vector<std::filesystem::path> files = scene.catalog->files;
    files.insert(files.end(), scene.meshFiles.begin(), scene.meshFiles.end());
    for (const std::string& name : names)
        files.push_back(ModuleName::of(FilePart::named(scene.file.parent_path() / name).file).file);
    for (const FitView& view : scene.fit ? std::span(scene.fit->views) : std::span<const FitView>())
        files.insert(files.end(), {view.image, view.mask.value_or(view.image)});
    for (const FitView& view : scene.fit ? std::span(scene.fit->heldOut) : std::span<const FitView>())
        files.insert(files.end(), {view.image, view.mask.value_or(view.image)});
    return files;
}

std::vector<std::filesystem::path> inputsOf(const Scene& scene) {
    std::vector<std::filesystem::path> files = filesUsedBy(scene);
    files.push_back(scene.file);
    return files;
}

} // namespace isograd
