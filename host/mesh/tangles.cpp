#include "mesh/tangles.h"

#include "base/parallel.h"

#include <glm/geometric.hpp>

#include <mutex>

namespace isograd {
namespace {

// In cells. Both are far above the rounding of doubles, so an exact test finds nothing that these do not.
constexpr double kTouchingGap = 1e-6;
constexpr double kLeastHeight = 1e-4;

/// Neighbours at less than a degree are folded.
constexpr double kFoldCosine = -0.99985;

std::vector<Triangle> gather(const Mesh& mesh, const std::vector<std::uint32_t>& indices) {
    std::vector<Triangle> triangles(indices.size());
    std::ranges::transform(indices, triangles.begin(), [&](std::uint32_t index) { return mesh.triangles[index]; });
    return triangles;
}

/// A triangle, grown by a gap on all sides.
class Slab {
public:
    Slab(const Mesh& mesh, const Triangle& triangle, double gap)
        : corners_{mesh.positions[triangle[0]], mesh.positions[triangle[1]], mesh.positions[triangle[2]]},
          normal_(glm::normalize(glm::cross(corners_[1] - corners_[0], corners_[2] - corners_[0]))), gap_(gap) {}

    glm::dvec3 normal() const { return normal_; }

    bool meetsEdge(const Slab& other, int start) const {
        const glm::dvec3 from = other.corners_[start % 3];
        const glm::dvec3 to = other.corners_[(start + 1) % 3];
        double first = 0;
        double last = 1;
        // Keeps what lies behind a plane, and tells whether anything is left.
        const auto clip = [&](glm::dvec3 point, glm::dvec3 outwards, double gap) {
            const double atFrom = glm::dot(from - point, outwards) - gap;
            const double atTo = glm::dot(to - point, outwards) - gap;
            if (atFrom > 0 && atTo <= 0)
                first = std::max(first, atFrom / (atFrom - atTo));
            else if (atFrom <= 0 && atTo > 0)
                last = std::min(last, atFrom / (atFrom - atTo));
            return (atFrom <= 0 || atTo <= 0) && first <= last;
        };
        const auto clipAtSide = [&](int k) {
            const glm::dvec3 side = corners_[(k + 1) % 3] - corners_[k];
            return clip(corners_[k], glm::cross(side, normal_), gap_ * glm::length(side));
        };
        return clip(corners_[0], normal_, gap_) && clip(corners_[0], -normal_, gap_) && clipAtSide(0) &&
               clipAtSide(1) && clipAtSide(2);
    }

private:
    std::array<glm::dvec3, 3> corners_;
    glm::dvec3 normal_;
    double gap_;
};

} // namespace

TangleFinder::TangleFinder(const EditableMesh& mesh, float cellSize)
    : mesh_(mesh.mesh()), cellSize_(cellSize), triangles_(mesh.remaining()),
      tree_(mesh_.positions, gather(mesh_, triangles_)) {}

std::vector<std::uint32_t> TangleFinder::findAll() const {
    std::mutex mutex;
    std::vector<std::uint32_t> found;
    parallelFor(triangles_.size(), 2048, [&](std::size_t at) {
        const std::uint32_t own = triangles_[tree_.order()[at]];
        const auto note = [&](std::uint32_t other) {
            const std::scoped_lock lock(mutex);
            found.insert(found.end(), {own, other});
        };
        if (isDegenerate(mesh_.triangles[own]))
            note(own);
        tree_.forEachIn(boxOf(tree_.corners()[at]), [&](std::uint32_t otherAt) {
            if (otherAt <= at)
                return;
            if (const std::uint32_t other = triangles_[tree_.order()[otherAt]];
                areTangled(mesh_.triangles[own], mesh_.triangles[other]))
                note(other);
        });
    });
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

std::vector<std::uint32_t> TangleFinder::near(const Aabb& box) const {
    std::vector<std::uint32_t> found;
    tree_.forEachIn(box, [&](std::uint32_t at) { found.push_back(triangles_[tree_.order()[at]]); });
    return found;
}

bool TangleFinder::isDegenerate(const Triangle& triangle) const {
    float longest = 0;
    for (int k = 0; k < 3; ++k)
        longest =
            std::max(longest, glm::distance(mesh_.positions[triangle[k]], mesh_.positions[triangle[(k + 1) % 3]]));
    return 2 * glm::length(mesh_.areaVector(triangle)) <= kLeastHeight * cellSize_ * longest;
}

bool TangleFinder::areTangled(const Triangle& a, const Triangle& b) const {
    const Slab first(mesh_, a, kTouchingGap * cellSize_);
    const Slab second(mesh_, b, kTouchingGap * cellSize_);
    if (std::ranges::count_if(a, [&](std::uint32_t vertex) { return holds(b, vertex); }) >= 2)
        return glm::dot(first.normal(), second.normal()) < kFoldCosine;
    // An edge from a shared vertex meets the other triangle there. If it does elsewhere too, so does a far edge.
    for (int k = 0; k < 3; ++k)
        if ((!holds(b, a[k]) && !holds(b, a[(k + 1) % 3]) && second.meetsEdge(first, k)) ||
            (!holds(a, b[k]) && !holds(a, b[(k + 1) % 3]) && first.meetsEdge(second, k)))
            return true;
    return false;
}

} // namespace isograd
