#pragma once

// Closed meshes of a scene's solids, and meshes to give a scene. See docs/meshing.md and docs/meshes.md.

#include "isograd/engine.h"
#include "isograd/geometry.h"
#include "isograd/monitor.h"
#include "isograd/scene_source.h"

#include <array>
#include <cstdint>
#include <memory>

namespace isograd {

inline constexpr int kMinMeshResolution = 4;
inline constexpr int kMaxMeshResolution = 2048;

/// What one unit of a scene is, in a 3MF file.
enum class LengthUnit { Micron, Millimeter, Centimeter, Meter, Inch, Foot };

struct MeshOptions {
    /// If it is not given: the staged subject, or all objects within `bounds`, or else all that have an end.
    std::optional<std::string> object = {};
    /// Cells along the longest side. If it is not given: 128, or as many more as thin walls and gaps need.
    std::optional<int> resolution = {};
    /// Cuts the solid off at this box in the world, and closes it there.
    std::optional<BoundingBox> bounds = {};
    /// Adds a normal to each vertex, for which vertices on creases are split.
    bool normals = false;
    /// An STL, OBJ, PLY, GLB or 3MF file to write. OBJ and GLB imply `normals`, and PLY and GLB `colors`.
    std::filesystem::path output = {};
    /// Adds the materials' colours to the vertices, and keeps the triangles that those need.
    bool colors = false;
    /// How far the surface may move to save triangles. If it is not given: a twentieth of a cell. 0 saves none.
    std::optional<double> tolerance = {};
    /// A moment of the animation, in seconds.
    std::optional<double> time = {};
    /// Only 3MF has a place for it, so for another output any but the default is an error.
    LengthUnit unit = LengthUnit::Millimeter;
};

/// With no triangles it is a point cloud.
struct TriangleMesh {
    std::vector<Float3> vertices;
    /// One for each vertex, or none.
    std::vector<Float3> normals;
    /// Counter-clockwise as seen from outside.
    std::vector<std::array<std::uint32_t, 3>> triangles;
    /// Linear, from 0 to 1: one for each vertex, or none.
    std::vector<Float3> colors = {};
    /// From a picture's lower left corner to (1, 1) at its upper right: one for each vertex, or none.
    std::vector<std::array<float, 2>> coordinates = {};
};

struct MeshResult {
    /// In world space. Objects that overlap have become one solid.
    TriangleMesh mesh;
    double volume = 0;
    double area = 0;
    BoundingBox bounds;
    double cellSize = 0;
    double tolerance = 0;
    /// The names of those that were meshed. The monitor is told of those that were left out.
    std::vector<std::string> objects;
    /// Loose pieces of about a cell that were left out.
    int specks = 0;
    /// By the clock, less compiling and writing.
    double seconds = 0;
};

/// Without a `time`, an animation is not applied. `LoadedScene::mesh` meshes a scene as it stands.
MeshResult meshScene(const Engine& engine, const SceneSource& source, const MeshOptions& options = {},
                     const Monitor& monitor = {});

/// Writes binary STL, OBJ, binary PLY, GLB or 3MF, as the extension says. A failure leaves an earlier file as it was.
void writeMesh(const std::filesystem::path& file, const TriangleMesh& mesh, LengthUnit unit = LengthUnit::Millimeter);

/// Reads what a scene's `Mesh` or `fit.target` can name.
TriangleMesh readMesh(const std::filesystem::path& file);

/// A copy of a mesh, with a name that stands wherever a mesh's file does. The name holds while this lives, or any scene
/// that has loaded it. Saving such a scene writes the mesh beside it.
///
///     const isograd::MeshInMemory scan(mesh);
///     scene.replace("objects.scan.shape.file", scan.name());
class MeshInMemory {
public:
    explicit MeshInMemory(const TriangleMesh& mesh);

    const std::string& name() const { return name_; }

private:
    std::shared_ptr<const void> mesh_;
    std::string name_;
};

} // namespace isograd
