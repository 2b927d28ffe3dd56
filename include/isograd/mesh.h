#pragma once

// Closed meshes of a scene's solids. See docs/meshing.md.

#include "isograd/engine.h"
#include "isograd/geometry.h"
#include "isograd/monitor.h"
#include "isograd/scene_source.h"

#include <array>
#include <cstdint>

namespace isograd {

inline constexpr int kMinMeshResolution = 4;
inline constexpr int kMaxMeshResolution = 2048;

struct MeshOptions {
    /// If it is not given: the staged subject, or all objects within `bounds`, or else all that have an end.
    std::optional<std::string> object = {};
    /// Cells along the longest side. If it is not given: 128, or as many more as thin walls and gaps need.
    std::optional<int> resolution = {};
    /// Cuts the solid off at this box in the world, and closes it there.
    std::optional<BoundingBox> bounds = {};
    /// Adds a normal to each vertex, for which vertices on creases are split.
    bool normals = false;
    /// An STL, OBJ, PLY or GLB file to write. OBJ and GLB imply `normals`.
    std::filesystem::path output = {};
};

/// In world space. Objects that overlap have become one solid.
struct TriangleMesh {
    std::vector<Float3> vertices;
    /// One for each vertex, or none.
    std::vector<Float3> normals;
    /// Counter-clockwise as seen from outside.
    std::vector<std::array<std::uint32_t, 3>> triangles;
    /// Linear, from 0 to 1: one for each vertex, or none. STL has no place for them.
    std::vector<Float3> colors = {};
};

struct MeshResult {
    TriangleMesh mesh;
    double volume = 0;
    double area = 0;
    BoundingBox bounds;
    double cellSize = 0;
    /// The names of those that were meshed. The monitor is told of those that were left out.
    std::vector<std::string> objects;
    /// Loose pieces of about a cell that were left out.
    int specks = 0;
    /// By the clock, less compiling and writing.
    double seconds = 0;
};

/// An animation is not applied. `LoadedScene::mesh` meshes a scene as it stands.
MeshResult meshScene(const Engine& engine, const SceneSource& source, const MeshOptions& options = {},
                     const Monitor& monitor = {});

/// Writes binary STL, OBJ, binary PLY or GLB, as the extension says. A failure leaves an earlier file as it was.
void writeMesh(const std::filesystem::path& file, const TriangleMesh& mesh);

} // namespace isograd
