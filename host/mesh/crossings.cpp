#include "mesh/crossings.h"

#include <glm/geometric.hpp>

#include <cmath>
#include <numeric>

namespace isograd {
namespace {

constexpr float kTolerance = 2e-4F; ///< In cells.
constexpr int kMaxSteps = 24;

/// Normals are taken this far outside, in cells. On the surface, a field such as sign times length has no sound one.
constexpr float kStandoff = 2e-3F;

/// The search for the zero along one edge, by false position. Every third step halves the bracket instead, which bounds
/// the work where the field is curved or jumps.
class RootSearch {
public:
    explicit RootSearch(const SurfaceEdge& edge)
        : key_(edge.key), atLow_(edge.atStart), atHigh_(edge.atEnd), guess_(falsePosition()) {}

    glm::vec3 point() const { return glm::vec3(key_.point()) + guess_ * glm::vec3(axisStep(key_.axis())); }

    /// Takes the field's value at point(), moves on, and returns whether the search is done.
    bool advance(float value, int step) {
        const float slope = std::min(std::abs(atHigh_ - atLow_) / (high_ - low_), 1.0F);
        const bool replacesLow = (value < 0) == (atLow_ < 0);
        (replacesLow ? low_ : high_) = guess_;
        (replacesLow ? atLow_ : atHigh_) = value;
        const bool done = std::abs(value) <= kTolerance * slope || high_ - low_ <= kTolerance;
        guess_ = !done && step % 3 == 2 ? (low_ + high_) / 2 : falsePosition();
        return done;
    }

private:
    float falsePosition() const { return std::lerp(low_, high_, atLow_ / (atLow_ - atHigh_)); }

    GridKey key_;
    float low_ = 0;
    float high_ = 1;
    float atLow_;
    float atHigh_;
    float guess_;
};

std::vector<glm::vec3> findRoots(GridField& field, std::span<const SurfaceEdge> edges) {
    std::vector<RootSearch> searches(edges.begin(), edges.end());
    const auto pointsOf = [&](const std::vector<std::size_t>& indices) {
        std::vector<glm::vec3> points;
        points.reserve(indices.size());
        for (const std::size_t index : indices)
            points.push_back(searches[index].point());
        return points;
    };
    std::vector<std::size_t> all(edges.size());
    std::iota(all.begin(), all.end(), 0);

    std::vector<std::size_t> open = all;
    for (int step = 0; step < kMaxSteps && !open.empty(); ++step) {
        const std::vector<float> values = field.distances(pointsOf(open));
        std::vector<std::size_t> stillOpen;
        for (std::size_t i = 0; i < open.size(); ++i)
            if (!searches[open[i]].advance(values[i], step))
                stillOpen.push_back(open[i]);
        open = std::move(stillOpen);
    }
    return pointsOf(all);
}

glm::vec3 outwards(const SurfaceEdge& edge) {
    return axisStep(edge.key.axis()) * (edge.startsInside() ? 1 : -1);
}

glm::vec3 normalFrom(glm::vec3 gradient, const SurfaceEdge& edge) {
    if (const float length = glm::length(gradient); std::isnormal(length))
        return gradient / length;
    return outwards(edge);
}

} // namespace

std::vector<Crossing> findCrossings(GridField& field, std::span<const SurfaceEdge> edges) {
    std::vector<Crossing> crossings;
    crossings.reserve(edges.size());
    forEachBatch(edges.size(), kFieldBatch, [&](std::size_t first, std::size_t count) {
        const std::vector<glm::vec3> roots = findRoots(field, edges.subspan(first, count));
        std::vector<glm::vec3> outside = roots;
        for (std::size_t i = 0; i < count; ++i)
            outside[i] += kStandoff * outwards(edges[first + i]);
        const std::vector<FieldSample> samples = field.samples(outside);
        for (std::size_t i = 0; i < count; ++i)
            crossings.push_back({roots[i], normalFrom(samples[i].gradient, edges[first + i])});
    });
    return crossings;
}

} // namespace isograd
