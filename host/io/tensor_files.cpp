#include "io/tensor_files.h"

#include "base/hash.h"
#include "io/inputs.h"
#include "io/npy.h"
#include "platform/files.h"
#include "scene/path.h"

#include <fmt/core.h>

namespace isograd {

std::string writeTensorBeside(const std::filesystem::path& file, const Scene& scene, const std::string& path,
                              const TensorValues& values) {
    // Its name ends in a hash of its content, so it replaces nothing that any scene could still need.
    const std::string bytes = encodeNpy(values);
    const std::string name =
        fmt::format("{}.{}.{}.npy", file.stem().string(), scene.find(path).field->name, hashHex(bytes).substr(0, 10));
    if (const std::filesystem::path beside = file.parent_path() / name;
        !std::filesystem::exists(beside) || readFile(beside) != bytes) {
        requireNotAnInput(beside, inputsOf(scene));
        writeFile(beside, bytes);
    }
    return quoteString(name);
}

void saveWithTensors(const std::filesystem::path& file, Document document, const Scene& scene, const Scene& changed,
                     const std::vector<std::string>& paths) {
    requireNotAnInput(file, filesUsedBy(scene));
    requireWritable(file);
    document.rebase(scene, file.parent_path());
    for (const std::string& path : paths)
        if (const auto& given = changed.tensors[changed.tensorIndex(changed.find(path))].given)
            document.set(path, writeTensorBeside(file, scene, path, *given));
    writeFile(file, document.text());
}

} // namespace isograd
