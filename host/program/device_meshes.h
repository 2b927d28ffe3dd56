#pragma once

#include "geometry/packed_mesh.h"
#include "program/kernel.h"
#include "scene/scene.h"

#include <map>

namespace isograd {

/// A scene's meshes on the device, each once however many objects use it. slang/engine/scene/mesh_memory.slang reads
/// them.
class DeviceMeshes {
public:
    /// For scenes with as many meshes as this one.
    DeviceMeshes(Context& context, const Scene& scene);

    /// Uploads those that differ from the last call's.
    void refresh(const Scene& scene);
    /// Binds the table, if the kernel declares it. The kernel sees all later changes, and must not outlive this.
    void bind(Kernel& kernel) const;

    /// Pictures of an opaque mesh need no solid, which takes longer to make, so its surface stands in. After this call,
    /// for those who ask for distances, it no longer does.
    void requireSolids(const Scene& scene);

private:
    using Key = std::pair<std::string, MeshRole>;

    Buffer upload(const HashedMesh& mesh, MeshRole role) const;

    Context& context_;
    bool needsAllSolids_ = false;
    std::map<Key, Buffer> buffers_;
    Buffer table_;
};

} // namespace isograd
