#include "mesh/grid.h"

#include "isograd/error.h"

#include <fmt/format.h>
#include <glm/gtx/component_wise.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace isograd {
namespace {

/// Shifts the grid, in cells, so that its points miss the faces, axes and mirror planes of symmetric shapes. It is
/// small, so that a thin plate in the middle of the box still holds a layer of points.
constexpr glm::dvec3 kGridShift{0.0731, 0.0917, 0.0563};

/// Farther than anything on a grid, in cells, and still safe to do arithmetic with.
constexpr float kFar = 1e12F;

} // namespace

GridField::GridField(DistanceField& world, const Aabb& bounds, double cellSize) : world_(world), cellSize_(cellSize) {
    const glm::dvec3 low = bounds.low;
    const glm::dvec3 high = bounds.high;
    const double reach = glm::compMax(glm::max(glm::abs(low), glm::abs(high))) + 4 * cellSize_;
    precision_ = static_cast<float>(reach) * std::numeric_limits<float>::epsilon();
    if (!(cellSize_ >= kFewestStepsInACell * precision_))
        throw InputError(
            fmt::format("cells of {:.3g} are too small for 32-bit coordinates as large as {:.3g}; move the "
                        "shape nearer to the origin, or lower --resolution",
                        cellSize_, reach));

    boxHalfSize_ = (high - low) / (2 * cellSize_);
    const glm::ivec3 halfCounts = glm::ivec3(glm::ceil(boxHalfSize_)) + 1;
    cellCounts_ = 2 * halfCounts;
    boxCentre_ = glm::dvec3(halfCounts) + kGridShift;
    origin_ = (low + high) / 2.0 - glm::dvec3(boxCentre_) * cellSize_;
}

std::vector<float> GridField::distances(std::span<const glm::vec3> points) {
    std::vector<float> values = world_.distances(toWorld(points));
    for (std::size_t i = 0; i < points.size(); ++i)
        values[i] = clipped(points[i], {.distance = values[i]}).distance;
    return values;
}

std::vector<FieldSample> GridField::samples(std::span<const glm::vec3> points) {
    std::vector<FieldSample> values = world_.samples(toWorld(points));
    for (std::size_t i = 0; i < points.size(); ++i)
        values[i] = clipped(points[i], values[i]);
    return values;
}

std::vector<glm::vec3> GridField::toWorld(std::span<const glm::vec3> points) const {
    std::vector<glm::vec3> world(points.size());
    std::ranges::transform(points, world.begin(), [this](glm::vec3 point) { return toWorld(point); });
    return world;
}

FieldSample GridField::clipped(glm::vec3 point, FieldSample worldSample) const {
    const float distance = worldSample.distance / cellSize();
    FieldSample sample{worldSample.gradient, std::isnan(distance) ? kFar : std::clamp(distance, -kFar, kFar)};
    for (int axis = 0; axis < 3; ++axis) {
        const float offset = point[axis] - boxCentre_[axis];
        if (const float toWall = std::abs(offset) - boxHalfSize_[axis]; toWall > sample.distance)
            sample = {glm::vec3(axisStep(axis)) * std::copysign(1.0F, offset), toWall};
    }
    return sample;
}

} // namespace isograd
