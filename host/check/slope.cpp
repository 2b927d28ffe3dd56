// Looks for places outside the shape from which a march could step through it, at the slope that its object is given.

#include "check/trial.h"
#include "scene/path.h"

#include <fmt/format.h>

namespace isograd {

namespace {

/// The march forgives this much.
constexpr float kAllowedSlope = 1.05F;

float slopeOutside(const GradientSample& sample) {
    return sample.distance > 0 ? sample.leastSlope() : 0;
}

/// Climbs from the steepest samples, with ever shorter random steps.
GradientSample steepestSample(Trial& trial) {
    constexpr size_t kClimbers = 8;
    const float size = trial.survey.size();
    std::vector<GradientSample> best = trial.samples;
    const auto keepSteepest = [&] {
        std::ranges::partial_sort(best, best.begin() + kClimbers, std::greater(), slopeOutside);
        best.resize(kClimbers);
    };
    keepSteepest();
    for (const float reach : {0.1F, 0.03F, 0.01F}) {
        std::vector<glm::vec3> points;
        for (size_t i = 0; i < static_cast<size_t>(trial.effort) / 8; ++i)
            points.push_back(best[i % kClimbers].p + reach * size * trial.random.inCube());
        for (const GradientSample& sample : measureGradients(trial.probe, points, size))
            best.push_back(sample);
        keepSteepest();
    }
    return best[0];
}

Finding tooSteep(const Trial& trial, FindingKind kind, float slope, const std::string& alternative) {
    const float safe = std::ceil(slope * 10.2F) / 10;
    const std::string setting = trial.report.object.empty()
                                    ? fmt::format("Set slope = {} on each object that has this shape", safe)
                                    : fmt::format("Set {}.slope = {}", joinPath("objects", trial.object.name), safe);
    return {
        .kind = kind, .mend = setting + ", or leave it out to have it measured; or " + alternative, .safeSlope = safe};
}

/// A jump in the field has no slope to measure, but shows as a distance that reaches past the surface.
void checkOvershoot(Trial& trial, float allowed, bool isMeasured) {
    const Survey& survey = trial.survey;
    Worst worst;
    glm::vec3 worstSurface{};
    for (size_t i = survey.near.size(); i < trial.samples.size(); ++i) {
        const GradientSample& sample = trial.samples[i];
        if (!sample.isFinite() || sample.distance < 1e-3F * survey.size())
            continue;
        const auto squaredDistance = [&](glm::vec3 q) { return glm::dot(q - sample.p, q - sample.p); };
        const glm::vec3 nearest = std::ranges::min(survey.surface, {}, squaredDistance);
        // The points of the surface are only so exact.
        const float room = glm::distance(nearest, sample.p) + 1e-4F * std::max(survey.size(), magnitude(nearest));
        worstSurface = sample.distance / room > worst.badness ? nearest : worstSurface;
        worst.offer(sample.distance / room, i);
    }
    if (worst.badness <= allowed)
        return;
    const GradientSample& sample = trial.samples[worst.index];
    Finding finding = tooSteep(trial, FindingKind::Overshoot, worst.badness,
                               "remove the jump: in a repetition, centre the shape in its cell or widen the cells.");
    // Seeded values readily push a copy out of its cell, which is no fault of the code.
    finding.fails = trial.seeded.empty() && !isMeasured;
    if (isMeasured)
        finding.mend = "The march shortens its steps for it, so the shape renders faster without. In a repetition, "
                       "centre the shape in its cell or widen the cells.";
    finding.message = fmt::format("the field jumps: a distance is {:.3g} times that to the surface", worst.badness);
    finding.point = sample.p;
    finding.values = {reading("distance", sample.distance), reading("a point of the surface", worstSurface)};
    trial.add(finding);
}

} // namespace

void checkSlope(Trial& trial) {
    const float covered = trial.scene.getFloat(trial.object.placement, "slope");
    const GradientSample steepest = steepestSample(trial);
    const float slope = slopeOutside(steepest);
    trial.report.figures.largestSlope = std::max(trial.report.figures.largestSlope, slope);

    // A slope that is not given is measured, whatever it is.
    if (covered > 0 && slope > kAllowedSlope * covered) {
        Finding finding = tooSteep(trial, FindingKind::Steep, slope, "divide the distance by as much.");
        finding.message = fmt::format("the field's slope reaches {:.3g} outside the shape, so a march can step through "
                                      "it; the object's slope setting is {}",
                                      slope, covered);
        finding.point = steepest.p;
        finding.values = {reading("distance", steepest.distance), reading("differences", steepest.central())};
        trial.add(finding);
    }
    if (trial.survey.hasSurface())
        checkOvershoot(trial, kAllowedSlope * std::max({covered, slope, 1.0F}), covered == 0);
}

} // namespace isograd
