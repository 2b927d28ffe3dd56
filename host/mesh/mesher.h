#pragma once

#include "isograd/mesh.h"
#include "mesh/contour.h"
#include "mesh/scene_field.h"

#include <optional>
#include <string>

namespace isograd {

inline constexpr int kDefaultMeshResolution = 128;

/// As in MeshOptions.
struct MesherOptions {
    std::optional<std::string> object;
    std::optional<Aabb> bounds;
    std::optional<int> resolution;
    bool normals = false;
    ContourProgress progress;
    std::optional<double> tolerance;
    bool colors = false;
    /// Gives the colours in place of the materials.
    Painter paint;
};

struct SceneMesh : Contour {
    double cellSize = 0;
    double tolerance = 0;
    /// Of the thinnest walls or gaps, if the cells were made smaller for them.
    std::optional<double> thinnest;
    std::vector<std::string> objects; ///< Those that were meshed.
    std::vector<std::string> endless; ///< Those that were left out for want of bounds.
    std::vector<std::string> empty;   ///< Those that have no surface anywhere.
};

/// Makes meshes of a scene's objects, in world space. Objects that overlap become one solid.
///
///     Mesher mesher(program);
///     writeMesh("gear.stl", mesher.mesh({.object = "gear", .resolution = 256}).mesh);
class Mesher {
public:
    explicit Mesher(Program& program) : program_(program), field_(program) { program.requireSolids(); }

    /// Throws an InputError that says what to do if the solid is endless, empty, or too fine for the limit on
    /// triangles.
    SceneMesh mesh(const MesherOptions& options);

private:
    double measureLongestSide(std::span<const std::size_t> objects, const Aabb& box);
    void refine(SceneMesh& result, std::span<const std::size_t> objects, const Aabb& box, bool isCutOff);

    const Program& program_;
    SceneField field_;
};

} // namespace isograd
