#include "mesh/vertices.h"

#include "mesh/plane_fit.h"

#include <glm/gtx/component_wise.hpp>

#include <utility>

namespace isograd {
namespace {

// In cells.
constexpr float kFarthestFromCell = 3;
constexpr float kGapAllowedInCell = 0.2F;
constexpr float kGapAllowedOutside = 0.05F;
constexpr float kTameMargin = 0.25F;
constexpr float kGapAlwaysAllowed = 0.005F;

/// A sharp place that a patch's planes suggest.
struct Candidate {
    std::size_t patch;
    Vertex vertex;
    float allowedGap;
};

float distanceFromCell(glm::vec3 point, GridKey cell) {
    return glm::compMax(glm::abs(point - glm::vec3(cell.point()) - 0.5F)) - 0.5F;
}

Vertex smoothVertex(const PlaneFit& fit) {
    // On a curved sheet the crossings' mean lies below the surface and their planes meet above it. Flat triangles sag,
    // so corners a little above the surface enclose the right volume.
    constexpr float kShare = 0.8F;
    constexpr float kLongestLift = 0.25F;
    const glm::vec3 lift = kShare * (fit.point(1) - fit.point(0));
    return {fit.point(0) + lift * (kLongestLift / std::max(glm::length(lift), kLongestLift)), fit.direction(0),
            Vertex::Kind::Smooth};
}

} // namespace

std::vector<Vertex> placeVertices(GridField& field, const Patches& patches, std::span<const Crossing> crossings) {
    std::vector<Vertex> vertices(patches.size());
    forEachBatch(patches.size(), kFieldBatch, [&](std::size_t first, std::size_t count) {
        std::vector<Candidate> candidates;
        std::vector<glm::vec3> points;
        for (std::size_t patch = first; patch < first + count; ++patch) {
            const PlaneFit fit(crossings, patches.edgesOf(patch));
            vertices[patch] = smoothVertex(fit);
            for (int rank = 2; rank <= fit.rank(); ++rank) {
                const Vertex sharp{fit.point(rank), fit.direction(2),
                                   rank == 2 ? Vertex::Kind::Crease : Vertex::Kind::Corner};
                const float away = distanceFromCell(sharp.position, patches.cells[patch]);
                if (away > kFarthestFromCell)
                    continue;
                // The planes of a tight but smooth bend meet too, about halfway above the surface from the mean.
                const float bendGap = 0.25F * glm::distance(sharp.position, fit.point(0)) + kGapAlwaysAllowed;
                candidates.push_back(
                    {patch, sharp, std::min(bendGap, away > 0 ? kGapAllowedOutside : kGapAllowedInCell)});
                points.push_back(sharp.position);
            }
        }
        // A corner comes after its patch's crease, so the sharpest that is confirmed wins.
        const std::vector<FieldSample> samples = field.samples(points);
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            // Right on a crease some fields have no gradient, so a small one is not believed.
            const float slope = std::max(0.1F, glm::length(samples[i].gradient));
            if (std::abs(samples[i].distance) <= candidates[i].allowedGap * slope)
                vertices[candidates[i].patch] = candidates[i].vertex;
        }
    });
    return vertices;
}

bool tameVertices(std::span<const glm::vec3> points, const Patches& patches, std::span<const Crossing> crossings,
                  std::span<Vertex> vertices) {
    bool hasChanged = false;
    for (const glm::vec3 point : points) {
        for (int around = 0; around < 27; ++around) {
            const glm::ivec3 cell =
                glm::ivec3(glm::floor(point)) + glm::ivec3(around % 3, around / 3 % 3, around / 9) - 1;
            const auto [first, end] = std::equal_range(patches.cells.begin(), patches.cells.end(), GridKey(cell));
            for (auto at = first; at != end; ++at) {
                const auto patch = static_cast<std::size_t>(at - patches.cells.begin());
                glm::vec3 sum(0);
                for (const std::uint32_t edge : patches.edgesOf(patch)) {
                    // A crossing near a corner would bring two sheets together.
                    const glm::vec3 own = crossings[edge].position - glm::vec3(cell);
                    sum += glm::mix(own, glm::clamp(own, kTameMargin, 1 - kTameMargin),
                                    glm::notEqual(own, glm::round(own)));
                }
                const glm::vec3 mean = glm::vec3(cell) + sum / static_cast<float>(patches.edgesOf(patch).size());
                hasChanged |= std::exchange(vertices[patch].position, mean) != mean;
            }
        }
    }
    return hasChanged;
}

} // namespace isograd
