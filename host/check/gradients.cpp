// Judges the field and its derivative by the point.

#include "check/trial.h"

#include <fmt/format.h>

namespace isograd {

namespace {

Finding findingAt(const GradientSample& sample, FindingKind kind, std::string message, std::string mend) {
    return {.kind = kind,
            .message = std::move(message),
            .mend = std::move(mend),
            .point = sample.p,
            .values = {reading("distance", sample.distance), reading("bwd_diff", sample.reverse),
                       reading("fwd_diff", sample.forward), reading("differences", sample.central())}};
}

Finding notFinite(const GradientSample& sample, int count) {
    if (!std::isfinite(sample.distance))
        return findingAt(sample, FindingKind::NotFinite, fmt::format("the distance is not finite at {} points", count),
                         "Look for a division by zero, or for sqrt, log, pow or acos outside its domain.");
    return findingAt(sample, FindingKind::NotFinite, fmt::format("the gradient is not finite at {} points", count),
                     "x / 0, log(0) and rsqrt(0) have no derivative, even in a branch of select() or under a factor of "
                     "0. Keep their arguments away from there.");
}

Finding wrongGradient(const GradientSample& sample, int count) {
    const float ratio = glm::length(sample.reverse) / glm::length(sample.central());
    const bool isParallel =
        ratio < 1e-3F || glm::length(sample.reverse / ratio - sample.central()) < 0.02F * glm::length(sample.central());
    const std::string how =
        isParallel ? fmt::format("has {:.3g} times the right length", ratio) : "points the wrong way";
    return findingAt(
        sample, FindingKind::WrongGradient,
        fmt::format("the gradient {}; it differs from differences at {} points away from creases", how, count),
        "Something that depends on the point has lost its derivative. Look for no_diff, detach() or a wrong custom "
        "derivative.");
}

/// How far autodiff is from differences, as a share of the gradient; 0 if it may be right.
float gradientExcess(const GradientSample& sample) {
    const float typical = std::max(glm::length(sample.central()), glm::length(sample.reverse));
    float excess = 0;
    for (int axis = 0; axis < 3; ++axis)
        excess = std::max(excess, sample.differences[static_cast<size_t>(axis)].excess(sample.reverse[axis], typical));
    return excess > 0 ? excess / typical : 0;
}

void recordErrors(const GradientSample& sample, CheckFigures& figures) {
    const float length = glm::length(sample.central());
    const auto isSmooth = [&](const Difference& d) { return d.spread() + d.noise < 0.01F * length; };
    if (!std::ranges::all_of(sample.differences, isSmooth))
        return;
    figures.modeError = std::max(figures.modeError, magnitude(sample.reverse - sample.forward) / length);
    figures.differenceError = std::max(figures.differenceError, magnitude(sample.reverse - sample.central()) / length);
}

} // namespace

void checkSurface(Trial& trial) {
    const Survey& survey = trial.survey;
    if (survey.hasSurface())
        return;
    const std::string why = !survey.hasInside    ? "no distance is negative"
                            : !survey.hasOutside ? "no distance is positive"
                                                 : "the distance changes sign without passing through 0";
    const auto nearest = std::ranges::min_element(trial.samples, {}, [](const GradientSample& sample) {
        return std::isfinite(sample.distance) ? std::abs(sample.distance) : INFINITY;
    });
    trial.add({.kind = FindingKind::NoSurface,
               .fails = trial.seeded.empty(),
               .message = "the shape has no surface: " + why,
               .mend = trial.seeded.empty() ? "Return a distance that is negative inside and positive outside. Give "
                                              "curves and sheets a thickness, and see that cuts leave something."
                                            : "Narrow the [Range] of these fields if sliders should avoid this.",
               .point = nearest->p,
               .values = {reading("distance", nearest->distance)}});
}

void checkGradients(Trial& trial) {
    CheckFigures& figures = trial.report.figures;
    const std::vector<GradientSample>& samples = trial.samples;
    Worst broken;
    Worst modes;
    Worst wrong;
    Worst vanishing;
    for (size_t i = 0; i < samples.size(); ++i) {
        const GradientSample& sample = samples[i];
        const bool isNear = i < trial.survey.near.size();
        const float length = glm::length(sample.reverse);
        ++figures.points;
        if (!sample.isFinite()) {
            broken.offer(std::isfinite(sample.distance) ? 1 : 2, i);
            continue;
        }
        if (isNear) {
            figures.shortestGradient = std::min(figures.shortestGradient, length);
            figures.longestGradient = std::max(figures.longestGradient, length);
        }
        if (trial.isWithinStandoff(sample))
            continue;
        if (isNear)
            vanishing.offer(1e-4F - length, i);
        if (sample.isCrease()) {
            ++figures.creases;
            continue;
        }
        recordErrors(sample, figures);
        modes.offer(magnitude(sample.reverse - sample.forward) - kModeTolerance * std::max(length, 0.01F), i);
        wrong.offer(gradientExcess(sample), i);
    }

    if (broken.count > 0)
        trial.add(notFinite(samples[broken.index], broken.count));
    if (modes.isRepeated())
        trial.add(findingAt(samples[modes.index], FindingKind::ModesDisagree,
                            fmt::format("bwd_diff and fwd_diff give different gradients at {} points", modes.count),
                            kModesMend));
    if (wrong.isRepeated())
        trial.add(wrongGradient(samples[wrong.index], wrong.count));
    else if (vanishing.count > 0) {
        Finding finding = findingAt(samples[vanishing.index], FindingKind::VanishingNormal,
                                    fmt::format("the gradient vanishes at {} points of the surface", vanishing.count),
                                    "The field is flat there, or a tie in min() or max() cancels two gradients. "
                                    "Rendering falls back on another normal there.");
        finding.fails = false;
        trial.add(finding);
    }
}

} // namespace isograd
