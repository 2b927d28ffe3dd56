#pragma once

#include "mesh/contour.h"
#include "mesh/scene_field.h"

#include <optional>
#include <string>

namespace isograd {

inline constexpr int kMinMeshResolution = 4;
inline constexpr int kDefaultMeshResolution = 128;
inline constexpr int kMaxMeshResolution = 2048;

struct MeshOptions {
    /// If it is not given: the staged subject, or all objects within `bounds`, or else all that have an end.
    std::optional<std::string> object;
    /// Cuts the solid off at this box in the world, and closes it there.
    std::optional<Aabb> bounds;
    /// Cells along the longest side of `bounds`, or else of the solid. If it is not given: the default, or as many more
    /// as the solid's thin walls and gaps need.
    std::optional<int> resolution;
    bool normals = false;
};

struct SceneMesh : Contour {
    double cellSize = 0;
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
    explicit Mesher(const Program& program) : program_(program), field_(program) {}

    /// Throws an InputError that says what to do if the solid is endless, empty, or too fine for the limit on triangles.
    SceneMesh mesh(const MeshOptions& options);

private:
    double measureLongestSide(std::span<const std::size_t> objects, const Aabb& box);
    void refine(SceneMesh& result, std::span<const std::size_t> objects, const Aabb& box, bool isCutOff);

    const Program& program_;
    SceneField field_;
};

} // namespace isograd
