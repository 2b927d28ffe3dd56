#include "io/mesh_sources.h"

#include "base/hash.h"
#include "io/gltf_file.h"
#include "io/mesh_reader.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <fmt/core.h>

#include <functional>
#include <mutex>

namespace isograd {
namespace {

constexpr std::string_view kHeldPrefix = "memory:";

std::shared_ptr<const HashedMesh> withHash(Mesh mesh) {
    std::string hash = mesh.hash();
    return std::make_shared<const HashedMesh>(HashedMesh{std::move(mesh), std::move(hash)});
}

/// The mesh that something in this process holds under the key, or else a new one.
std::shared_ptr<const HashedMesh> sharedMesh(const std::string& key, const std::function<Mesh()>& make) {
    static std::mutex mutex;
    static std::map<std::string, std::weak_ptr<const HashedMesh>> alive;
    const std::scoped_lock lock(mutex);
    std::erase_if(alive, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<const HashedMesh> mesh = alive[key].lock();
    if (!mesh)
        alive[key] = mesh = withHash(make());
    return mesh;
}

template <typename Read>
auto readPart(const FilePart& name, Read read) {
    try {
        return read();
    } catch (const InputError& error) {
        throw InputError(
            fmt::format("{}{}{}: {}", name.file.string(), name.part.empty() ? "" : "#", name.part, error.what()));
    }
}

} // namespace

FilePart FilePart::named(const std::filesystem::path& name) {
    const std::string text = name.string();
    const size_t mark = text.rfind('#');
    if (mark == std::string::npos || !isGltfFile(text.substr(0, mark)) || isMeshFile(name))
        return {name};
    return {text.substr(0, mark), text.substr(mark + 1)};
}

std::shared_ptr<const HashedMesh> MeshSources::mesh(const std::filesystem::path& name) {
    std::shared_ptr<const HashedMesh>& found = meshes_[name];
    if (found)
        return found;
    if (isNameOfHeld(name))
        return found = sharedMesh(name.filename().string(), []() -> Mesh {
                   throw InputError(
                       "it names a mesh in memory, which is gone; saving a scene writes its meshes beside it");
               });
    if (const FilePart wanted = FilePart::named(name); isGltfFile(wanted.file))
        return found = readPart(wanted, [&, &file = gltf(wanted.file)] { return withHash(file.mesh(wanted.part)); });
    requireMeshFileSize(name);
    files_.insert(name);
    return found = sharedMesh(hashHex(readFile(name)) + lowercaseExtension(name), [&] { return readMeshFile(name); });
}

std::string MeshSources::image(const FilePart& name) {
    return readPart(name, [&, &file = gltf(name.file)] { return file.image(name.part); });
}

const GltfFile& MeshSources::gltf(const std::filesystem::path& file) {
    std::shared_ptr<const GltfFile>& found = gltfs_[file];
    if (!found) {
        found = std::make_shared<const GltfFile>(file);
        files_.insert(found->files().begin(), found->files().end());
    }
    return *found;
}

std::shared_ptr<const HashedMesh> holdMesh(Mesh mesh) {
    requireWithinLimits(mesh.positions.size(), mesh.triangles.size());
    requireValid(mesh);
    if (mesh.positions.empty())
        throw InputError("a mesh needs vertices");
    const std::string name = std::string(kHeldPrefix) + mesh.hash();
    return sharedMesh(name, [&] { return std::move(mesh); });
}

std::string nameOfHeld(const HashedMesh& mesh) {
    return std::string(kHeldPrefix) + mesh.hash;
}

bool isNameOfHeld(const std::filesystem::path& name) {
    return name.filename().string().starts_with(kHeldPrefix) && !name.has_extension();
}

} // namespace isograd
