#pragma once

#include "geometry/mesh.h"

#include <memory>

namespace isograd {

/// Scenes share these, so they never change.
struct HashedMesh {
    Mesh mesh;
    std::string hash;
};

/// What fields of the type `Triangles` hold. Those that name one mesh share it.
struct MeshUse {
    std::shared_ptr<const HashedMesh> data;
    /// As the scene spells it.
    std::string name;
    /// Some shape reads it as a distance field.
    bool isOperand = false;
};

} // namespace isograd
