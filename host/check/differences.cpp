#include "check/differences.h"

#include "base/sampling.h"

namespace isograd {

namespace {

/// As shares of the longest step.
constexpr std::array kSteps = {1.0F, -1.0F, 0.1F, -0.1F, 0.004F, -0.004F};
/// The error of a distance, as a share of the numbers that it comes from: a few roundings.
constexpr float kRounding = 3e-7F;
/// Slopes that differ by more than this share of the typical one mark a crease.
constexpr float kCrease = 0.05F;
/// A derivative may be off by this share of the typical one.
constexpr float kTolerance = 0.01F;

constexpr glm::vec3 kOblique = {0.3F, 0.5F, 0.8F};

/// The step that the device really takes, after rounding.
float roundedStep(const DifferenceQuery& query, float share) {
    return (query.value + share * query.probe.shift) - query.value;
}

} // namespace

bool Difference::isCrease(float typical) const {
    return !(std::isfinite(central) && spread() <= kCrease * typical + noise);
}

float Difference::excess(float derivative, float typical) const {
    const float miss = std::max(low - derivative, derivative - high);
    const bool isFineDetail = std::min(std::abs(derivative - fine[0]), std::abs(derivative - fine[1])) < miss / 2;
    return isFineDetail ? 0 : std::max(miss - kTolerance * typical - 2 * spread() - noise, 0.0F);
}

float Difference::least() const {
    return std::isfinite(central) ? std::max({low, -high, 0.0F}) : 0;
}

std::vector<Difference> measureDifferences(ShapeProbe& probe, const std::vector<DifferenceQuery>& queries) {
    std::vector<Probe> probes;
    for (const DifferenceQuery& query : queries)
        for (const float share : kSteps)
            probes.push_back({query.probe.p, query.probe.variable, roundedStep(query, share)});
    const std::vector<float> distances = probe.distances(probes);

    std::vector<Difference> differences;
    for (size_t i = 0; i < queries.size(); ++i) {
        const DifferenceQuery& query = queries[i];
        std::array<float, kSteps.size()> slopes{};
        for (size_t k = 0; k < slopes.size(); ++k)
            slopes[k] = (distances[i * kSteps.size() + k] - query.distance) / probes[i * kSteps.size() + k].shift;
        const auto [low, high] = std::minmax({slopes[0], slopes[1], slopes[2], slopes[3]});
        const bool isFinite = std::isfinite(slopes[0] + slopes[1] + slopes[2] + slopes[3]);
        differences.push_back({.low = low,
                               .high = high,
                               .central = isFinite ? (slopes[0] + slopes[1]) / 2 : NAN,
                               .fine = {slopes[4], slopes[5]},
                               .noise = kRounding * query.scale / (kSteps[2] * query.probe.shift)});
    }
    return differences;
}

glm::vec3 GradientSample::central() const {
    return {differences[0].central, differences[1].central, differences[2].central};
}

bool GradientSample::isFinite() const {
    return std::isfinite(distance) && allFinite(reverse) && allFinite(forward);
}

bool GradientSample::isCrease() const {
    const float typical = glm::length(central());
    return !(obliqueMiss <= kCrease * typical + differences[0].noise) ||
           std::ranges::any_of(differences, [&](const Difference& d) { return d.isCrease(typical); });
}

float GradientSample::leastSlope() const {
    // On a crease, the axes may each see another face.
    const glm::vec3 least = {differences[0].least(), differences[1].least(), differences[2].least()};
    return isCrease() ? magnitude(least) : glm::length(least);
}

std::vector<GradientSample> measureGradients(ShapeProbe& probe, const std::vector<glm::vec3>& points, float size) {
    // The two kernels may round differently, so differences use only the distances of their own.
    const std::vector<float> distances = probe.distancesAt(points);
    std::vector<Probe> probes;
    std::vector<DifferenceQuery> queries;
    std::vector<glm::vec3> oblique;
    for (size_t i = 0; i < points.size(); ++i) {
        const glm::vec3 p = points[i];
        for (int axis = 0; axis < 3; ++axis) {
            probes.push_back({p, static_cast<uint32_t>(axis), std::max(1e-3F * size, 2e-4F * magnitude(p))});
            const float scale = std::max({size, magnitude(p), std::abs(distances[i])});
            queries.push_back({probes.back(), p[axis], distances[i], scale});
        }
        oblique.push_back(p + probes.back().shift * kOblique);
    }
    const std::vector<Derivatives> by = probe.derivatives(probes);
    const std::vector<Difference> slopes = measureDifferences(probe, queries);

    const std::vector<float> beside = probe.distancesAt(oblique);

    std::vector<GradientSample> samples;
    for (size_t point = 0; point < points.size(); ++point) {
        const size_t i = 3 * point;
        GradientSample sample = {.p = points[point],
                                 .distance = distances[point],
                                 .reverse = by[i].gradient,
                                 .forward = {by[i].forward, by[i + 1].forward, by[i + 2].forward},
                                 .differences = {slopes[i], slopes[i + 1], slopes[i + 2]}};
        const float foretold = sample.distance + glm::dot(sample.central(), oblique[point] - sample.p);
        sample.obliqueMiss = std::abs(beside[point] - foretold) / probes[i].shift;
        samples.push_back(sample);
    }
    return samples;
}

} // namespace isograd
