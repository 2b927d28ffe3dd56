#include "mesh/mesher.h"

#include "isograd/error.h"
#include "mesh/surface_search.h"
#include "mesh/thin_parts.h"

#include <fmt/format.h>

namespace isograd {
namespace {

/// Beyond the solid, in cells: enough that both ends of every edge that it cuts see its own field.
constexpr double kMarginCells = 2;

/// The default tolerance.
constexpr double kToleranceCells = 0.05;

/// Starts a message about these objects.
std::string locate(const Scene& scene, std::span<const std::size_t> objects) {
    return objects.size() == 1 && !scene.isStaged ? scene.locate(scene.objects[objects.front()]) : scene.file.string();
}

void checkOptions(const MesherOptions& options) {
    if (options.resolution && (*options.resolution < kMinMeshResolution || *options.resolution > kMaxMeshResolution))
        throw InputError(fmt::format("the resolution must be from {} to {}, not {}", kMinMeshResolution,
                                     kMaxMeshResolution, *options.resolution));
    if (options.tolerance && !(*options.tolerance >= 0 && std::isfinite(*options.tolerance)))
        throw InputError(fmt::format("the tolerance must be a length of 0 or more, not {}", *options.tolerance));
    if (options.bounds && !(options.bounds->isBounded() && smallest(options.bounds->size()) > 0))
        throw InputError("the bounds must be finite, and each of the low corner's numbers less than the high corner's");
}

} // namespace

SceneMesh Mesher::mesh(const MesherOptions& options) {
    checkOptions(options);
    const Scene& scene = program_.scene();
    const std::vector<std::size_t> named = scene.chooseObjects(options.object, "mesh");

    SceneMesh result;
    std::vector<std::size_t> chosen;
    Aabb box;
    for (const std::size_t index : named) {
        const Aabb& own = program_.objects()[index].worldBox;
        if (own.isEmpty()) {
            result.empty.push_back(scene.objects[index].name);
        } else if (own.isEndless() && !options.bounds) {
            result.endless.push_back(scene.objects[index].name);
        } else {
            result.objects.push_back(scene.objects[index].name);
            chosen.push_back(index);
            box = box.merged(own);
        }
    }
    if (chosen.empty() && !result.endless.empty())
        throw InputError(fmt::format("{}: the shape is endless; choose the part to mesh with --bounds, such as "
                                     "--bounds -1,-1,-1,1,1,1",
                                     locate(scene, named)));
    if (chosen.empty() || largest(box.size()) == 0)
        throw InputError(fmt::format("{}: the shape is empty, so no --bounds would hold any of it; look at its values, "
                                     "or run `isograd check`",
                                     locate(scene, named)));

    const double longestSide = options.bounds ? largest(options.bounds->size()) : measureLongestSide(chosen, box);
    result.cellSize = longestSide / options.resolution.value_or(kDefaultMeshResolution);
    // A grid's own error goes with the square of its cells.
    if (const double usual = kToleranceCells * result.cellSize;
        !options.resolution && options.tolerance > 0.0 && options.tolerance < usual)
        result.cellSize =
            std::max(result.cellSize * std::sqrt(*options.tolerance / usual), longestSide / kMaxMeshResolution);
    if (!options.resolution)
        refine(result, chosen, options.bounds.value_or(box), options.bounds.has_value());
    const auto margin = static_cast<float>(kMarginCells * result.cellSize);
    field_.choose(chosen, margin);
    result.tolerance = options.tolerance.value_or(kToleranceCells * result.cellSize);
    const Painter materials = [&](std::span<const glm::vec3> points) { return field_.colors(points); };
    static_cast<Contour&>(result) = contour(field_, {options.bounds.value_or(box.grown(margin)), result.cellSize,
                                                     options.normals, options.progress, result.tolerance,
                                                     options.paint    ? options.paint
                                                     : options.colors ? materials
                                                                      : Painter()});
    if (result.mesh.triangles.empty())
        throw InputError(fmt::format("{}: the shape is empty{}, or thinner than a cell of {:.3g}; try {} --bounds or a "
                                     "higher --resolution, or run `isograd check`",
                                     locate(scene, named), options.bounds ? " within the bounds" : "", result.cellSize,
                                     options.bounds ? "other" : "tight"));
    return result;
}

/// Makes the cells small enough for the thinnest walls and gaps.
void Mesher::refine(SceneMesh& result, std::span<const std::size_t> objects, const Aabb& box, bool isCutOff) {
    constexpr double kMostCellsAlongASide = 8000;
    constexpr double kEdgesPerArea = 1.5; // The mean over all directions of a surface.
    const auto margin = static_cast<float>(kMarginCells * result.cellSize);
    field_.choose(objects, margin);
    GridField grid(field_, isCutOff ? box : box.grown(margin), result.cellSize);
    const ThinParts thin = findThinParts(grid);
    if (!thin.thickness)
        return;
    // Rounding wires is worth only a mesh of ordinary size.
    constexpr double kOrdinaryEdges = 1e5;
    const double affordable = std::min(std::sqrt(kOrdinaryEdges / (kEdgesPerArea * thin.area)),
                                       std::min(kMostCellsAlongASide * result.cellSize / largest(box.size()),
                                                result.cellSize / (2 * kFewestStepsInACell * grid.precision())));
    const double finer = std::max<double>(kCellsAcrossAWall / *thin.thickness,
                                          std::min<double>(kCellsAcrossAWire / *thin.thickness, 0.99 * affordable));
    if (finer <= 1)
        return;
    result.thinnest = *thin.thickness * result.cellSize;
    result.cellSize /= finer;
    if (kEdgesPerArea * thin.area * finer * finer > kMaxEdges ||
        largest(box.size()) > kMostCellsAlongASide * result.cellSize)
        throw InputError(
            fmt::format("{}: the shape has walls or gaps as thin as {:.3g}, and cells that keep them would "
                        "pass the limit of about 33 million triangles or {} cells along a side; mesh a part "
                        "of it with --bounds, or give a --resolution and lose them",
                        locate(program_.scene(), objects), *result.thinnest, kMostCellsAlongASide));
}

/// The box around a turned object is loose, so the size of the cells comes from a rough mesh. That may miss thin parts,
/// and so is believed only down to half of the box.
double Mesher::measureLongestSide(std::span<const std::size_t> objects, const Aabb& box) {
    constexpr int kRoughResolution = 48;
    const float boxSide = largest(box.size());
    const double cellSize = boxSide / kRoughResolution;
    const auto margin = static_cast<float>(kMarginCells * cellSize);
    field_.choose(objects, margin);
    const Mesh rough = roughContour(field_, box.grown(margin), cellSize);
    return rough.triangles.empty() ? boxSide : std::clamp(largest(rough.bounds().size()), boxSide / 2, boxSide);
}

} // namespace isograd
