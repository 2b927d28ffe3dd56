#pragma once

#include "base/aabb.h"
#include "mesh/distance_field.h"

#include <compare>
#include <cstdint>

namespace isograd {

/// A cell must be this many times the step between neighbouring floats.
inline constexpr float kFewestStepsInACell = 6;

/// A field seen from a grid of cubic cells. Points and distances are in cells, so grid points have whole coordinates.
/// The solid is cut off at a box, which the grid surrounds, and NaN counts as outside: every surface here is closed.
class GridField final : public DistanceField {
public:
    /// Throws InputError if floats cannot tell such small cells apart.
    GridField(DistanceField& world, const Aabb& bounds, double cellSize);

    std::vector<float> distances(std::span<const glm::vec3> points) override;
    std::vector<FieldSample> samples(std::span<const glm::vec3> points) override;

    glm::ivec3 cellCounts() const { return cellCounts_; }
    float cellSize() const { return static_cast<float>(cellSize_); }
    glm::vec3 toWorld(glm::vec3 point) const { return origin_ + glm::dvec3(point) * cellSize_; }
    glm::vec3 fromWorld(glm::vec3 point) const { return (glm::dvec3(point) - origin_) / cellSize_; }

    /// The distance in the world that is the least by which two points of the grid can reliably differ.
    float precision() const { return precision_; }

private:
    std::vector<glm::vec3> toWorld(std::span<const glm::vec3> points) const;
    FieldSample clipped(glm::vec3 point, FieldSample worldSample) const;

    DistanceField& world_;
    double cellSize_ = 0;
    float precision_ = 0;
    glm::dvec3 origin_{};
    glm::ivec3 cellCounts_{};
    glm::vec3 boxCentre_{};
    glm::vec3 boxHalfSize_{};
};

/// Names a grid point or the cell above it; with an axis, the edge that leaves the point that way or the face across
/// it. Sorted lists of keys stand in for a dense grid.
class GridKey {
public:
    GridKey() = default;
    explicit GridKey(glm::ivec3 point, int axis = 0)
        : bits_(std::uint64_t(point.z) << 48 | std::uint64_t(point.y) << 32 | std::uint64_t(point.x) << 16 |
                std::uint64_t(axis)) {}

    glm::ivec3 point() const { return {bits_ >> 16 & 0xFFFF, bits_ >> 32 & 0xFFFF, bits_ >> 48}; }
    int axis() const { return static_cast<int>(bits_ & 3); }

    auto operator<=>(const GridKey&) const = default; // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads this.

private:
    std::uint64_t bits_ = 0;
};

/// One step along an axis, which counts round: 3 is x again.
inline glm::ivec3 axisStep(int axis) {
    return {axis % 3 == 0, axis % 3 == 1, axis % 3 == 2};
}

/// The corners of a cell are numbered x + 2y + 4z.
inline glm::ivec3 cornerOffset(int corner) {
    return {corner & 1, corner >> 1 & 1, corner >> 2};
}

inline int cornerAt(glm::ivec3 offset) {
    return offset.x + 2 * offset.y + 4 * offset.z;
}

} // namespace isograd
