#include "program/device_meshes.h"

#include "platform/disk_cache.h"

#include <fmt/core.h>

namespace isograd {
namespace {

/// `Triangles` of slang/isograd/triangles.slang.
struct MeshEntry {
    uint64_t surface = 0;
    uint64_t solid = 0;
};

/// A smaller mesh is packed about as fast as it is read back.
constexpr size_t kLeastCachedTriangles = 20'000;
constexpr uint64_t kMeshCacheBytes = uint64_t{1} << 30;

/// Whether rays meet each mesh's solid, or only ask about it.
std::vector<bool> meshesOfMedia(const Scene& scene) {
    std::vector<bool> isFilled(scene.meshes.size());
    for (size_t i = 0; !scene.meshes.empty() && i < scene.objects.size(); ++i)
        if (const Object& object = scene.objects[i]; scene.hasMedium(*object.material.layout))
            for (const Field& field : object.shape.layout->fields)
                if (field.kind == FieldKind::Triangles)
                    isFilled[static_cast<size_t>(scene.parameters[object.shape.word() + field.offset])] = true;
    return isFilled;
}

} // namespace

DeviceMeshes::DeviceMeshes(Context& context, const Scene& scene)
    : context_(context), table_(context.device(), scene.meshes.size() * sizeof(MeshEntry), "the meshes") {}

void DeviceMeshes::refresh(const Scene& scene) {
    if (scene.meshes.empty())
        return;
    const std::vector<bool> isFilled = meshesOfMedia(scene);
    std::map<Key, Buffer> inUse;
    const auto addressOf = [&](const HashedMesh& mesh, MeshRole role) {
        const Key key(mesh.hash, role);
        if (!inUse.contains(key) && !buffers_.contains(key))
            buffers_.emplace(key, upload(mesh, role));
        inUse.insert(buffers_.extract(key));
        return inUse.at(key).address();
    };
    std::vector<MeshEntry> entries;
    try {
        for (size_t i = 0; i < scene.meshes.size(); ++i) {
            const MeshUse& use = scene.meshes[i];
            const bool isSolid = needsAllSolids_ || use.isOperand || isFilled[i];
            entries.push_back({addressOf(*use.data, MeshRole::Surface),
                               addressOf(*use.data, isSolid ? MeshRole::Solid : MeshRole::Surface)});
        }
    } catch (...) {
        buffers_.merge(inUse); // The table still leads to them.
        throw;
    }
    table_.upload(entries);
    buffers_ = std::move(inUse);
}

Buffer DeviceMeshes::upload(const HashedMesh& mesh, MeshRole role) const {
    const std::filesystem::path& folder = context_.compiler().cache();
    const bool isKept = !folder.empty() && mesh.mesh.triangles.size() >= kLeastCachedTriangles;
    const DiskCache cache(isKept ? folder / "meshes" : "", kMeshCacheBytes);
    const std::string key = fmt::format("{} {} {}", kPackedMeshVersion, static_cast<int>(role), mesh.hash);
    std::optional<std::string> packed = cache.load(key);
    if (!packed)
        cache.store(key, packed.emplace(packMesh(mesh.mesh, role)));
    return Buffer::from(context_.device(), *packed, "a mesh");
}

void DeviceMeshes::bind(Kernel& kernel) const {
    kernel.bind("meshes", table_, IfMissing::Ignore);
}

void DeviceMeshes::requireSolids(const Scene& scene) {
    needsAllSolids_ = true;
    refresh(scene);
}

} // namespace isograd
