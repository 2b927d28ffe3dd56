#include "io/inputs.h"

#include "compiler/catalog.h"
#include "compiler/shader_file.h"
#include "io/mesh_sources.h"
#include "io/origin.h"

namespace isograd {

std::vector<std::filesystem::path> filesUsedBy(const Scene& scene) {
    std::vector<std::filesystem::path> files = scene.catalog->files;
    files.insert(files.end(), scene.meshFiles.begin(), scene.meshFiles.end());
    // Any string may be a file's name, even one that an override hides or that only `[compare]` lists.
    for (const std::string& name : scene.origin->strings)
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
