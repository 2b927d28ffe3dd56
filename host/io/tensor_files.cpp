#include "io/tensor_files.h"

#include "base/hash.h"
#include "base/text.h"
#include "image/image_file.h"
#include "io/inputs.h"
#include "io/mesh_sources.h"
#include "io/mesh_writer.h"
#include "io/npy.h"
#include "io/toml.h"
#include "platform/files.h"
#include "scene/path.h"

#include <fmt/core.h>

#include <set>

namespace isograd {

std::string storeTensor(Document& document, const std::filesystem::path& file, const Scene& scene,
                        const std::string& path) {
    const Value value = scene.find(path);
    const TensorUse& tensor = scene.tensors[scene.tensorIndex(value)];
    const std::string bytes =
        tensor.isTexels() ? encodeImage(imageOf(*tensor.given), ImageFormat::Exr) : encodeNpy(*tensor.given);
    // Its name ends in a hash of its content, so it replaces nothing that any scene could still need.
    std::string name = fmt::format("{}.{}.{}.{}", file.stem().string(), value.field->name, hashHex(bytes).substr(0, 10),
                                   tensor.isTexels() ? "exr" : "npy");
    if (const std::filesystem::path beside = file.parent_path() / name;
        !std::filesystem::exists(beside) || readFile(beside) != bytes) {
        requireNotAnInput(beside, inputsOf(scene));
        writeFile(beside, bytes);
    }
    for (const Value& each : tensor.isTexels() ? scene.namesOfTensor(value) : std::vector{value}) {
        std::vector<std::string> keys = splitPath(each.path);
        keys.resize(keys.size() - (tensor.isTexels() ? 1 : 0));
        document.set(joinPath(keys), quoteString(name));
    }
    return name;
}

void storeHeldMeshes(Document& document, const std::filesystem::path& file, const Scene& scene) {
    std::set<std::string> written;
    for (const std::string& key : scene.fileKeys) {
        const std::optional<std::string> value = document.get(key);
        if (const std::string held = value ? parseValue(*value)->text : ""; isNameOfHeld(held)) {
            const std::shared_ptr<const HashedMesh> data = MeshSources().mesh(held);
            const std::string name = fmt::format("{}.mesh.{}.glb", file.stem().string(), data->hash.substr(0, 10));
            if (written.insert(name).second)
                writeMesh(file.parent_path() / name, data->mesh);
            document.set(key, quoteString(name));
        }
    }
}

std::vector<std::filesystem::path> saveWithTensors(const std::filesystem::path& file, Document document,
                                                   const Scene& scene, const Scene& changed,
                                                   const std::vector<std::string>& paths, const std::string& heading) {
    requireNotAnInput(file, filesUsedBy(scene));
    requireWritable(file);
    document.rebase(scene, file.parent_path());
    std::vector<std::filesystem::path> names;
    storeHeldMeshes(document, file, scene);
    for (const std::string& path : paths)
        if (changed.tensors[changed.tensorIndex(changed.find(path))].given)
            names.emplace_back(storeTensor(document, file, changed, path));
    // A byte-order mark is one only at the very start.
    writeFile(file, heading.empty() ? document.text() : heading + replaceAll(document.text(), "\xEF\xBB\xBF", ""));
    return names;
}

} // namespace isograd
