#include "io/tensor_files.h"

#include "base/hash.h"
#include "base/text.h"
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
    std::string name =
        fmt::format("{}.{}.{}.npy", file.stem().string(), scene.find(path).field->name, hashHex(bytes).substr(0, 10));
    if (const std::filesystem::path beside = file.parent_path() / name;
        !std::filesystem::exists(beside) || readFile(beside) != bytes) {
        requireNotAnInput(beside, inputsOf(scene));
        writeFile(beside, bytes);
    }
    return name;
}

std::vector<std::filesystem::path> saveWithTensors(const std::filesystem::path& file, Document document,
                                                   const Scene& scene, const Scene& changed,
                                                   const std::vector<std::string>& paths, const std::string& heading) {
    requireNotAnInput(file, filesUsedBy(scene));
    requireWritable(file);
    document.rebase(scene, file.parent_path());
    std::vector<std::filesystem::path> names;
    for (const std::string& path : paths)
        if (const auto& given = changed.tensors[changed.tensorIndex(changed.find(path))].given)
            document.set(path, quoteString(names.emplace_back(writeTensorBeside(file, scene, path, *given)).string()));
    // A byte-order mark is one only at the very start.
    writeFile(file, heading.empty() ? document.text() : heading + replaceAll(document.text(), "\xEF\xBB\xBF", ""));
    return names;
}

} // namespace isograd
