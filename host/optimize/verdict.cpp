#include "optimize/verdict.h"

#include "base/text.h"
#include "optimize/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

/// Blocks of about four pixels average most noise away, and still show a misplaced edge.
constexpr int kJudgedLevel = 2;
constexpr double kTypicalErrorLimit = 0.03;
constexpr double kWorstErrorLimit = 0.25;

/// A number is not determined if the others can undo all but this share of its effect on the loss.
constexpr double kLeastOwnShare = 3e-4;

/// Those among `candidates` whose effect the others can imitate.
std::vector<size_t> findEntangled(const QuadraticModel& model, const std::vector<size_t>& candidates) {
    const auto entry = [&](size_t i, size_t j) { return model.curvature[i][j] + model.noise[i][j]; };
    Matrix correlation;
    for (const size_t i : candidates) {
        Vector& row = correlation.emplace_back();
        for (const size_t j : candidates)
            row.push_back(entry(i, j) / std::sqrt(entry(i, i) * entry(j, j)) + (i == j ? kLeastOwnShare / 100 : 0));
    }
    std::vector<size_t> entangled;
    for (size_t k = 0; k < candidates.size(); ++k) {
        Vector unit(candidates.size());
        unit[k] = 1;
        const std::optional<Vector> column = solveSymmetric(correlation, unit);
        if (column && 1 / (*column)[k] < kLeastOwnShare)
            entangled.push_back(candidates[k]);
    }
    return entangled;
}

/// One less the intersection over the union. Both are blurred, so that a mask's jagged edge does not count.
double outlineError(const FitTarget& target, const std::array<Image, 2>& renders, int level) {
    const auto blurred = [&](const Image& image) { return coarsened(Plane::of(image), level).values; };
    const std::vector<float> wanted = blurred(target.image);
    const std::array halves = {blurred(renders[0]), blurred(renders[1])};
    double apart = 0;
    double together = 0;
    for (size_t i = 0; i < wanted.size(); ++i) {
        const float covered = (halves[0][i] + halves[1][i]) / 2;
        apart += std::abs(covered - wanted[i]);
        together += std::max(covered, wanted[i]);
    }
    return together > 0 ? apart / together : 0;
}

/// The loss weighs an outline heavily to pull a shape into it, so it is no measure of a match there.
FitVerdict measureErrors(const Objective& objective, const Renders& renders) {
    const int level = std::min(kJudgedLevel, objective.topLevel());
    const Residuals& residuals = renders.residuals(level);
    const std::vector<FitTarget>& targets = objective.targets();
    const auto colorTargets = static_cast<double>(std::ranges::count(targets, false, &FitTarget::isOutline));
    double meanSquare = 0;
    double worstSquare = 0;
    double outline = 0;
    for (size_t t = 0, start = 0; t < targets.size(); ++t) {
        const size_t count = coarsened(Plane::of(targets[t].image), level).values.size();
        if (targets[t].isOutline)
            outline = std::max(outline, outlineError(targets[t], renders.pairs[t], level));
        for (size_t i = start; !targets[t].isOutline && i < start + count; ++i) {
            // Residuals are scaled to add up to a mean over all targets.
            const auto scale = static_cast<double>(count * targets.size());
            const double first = residuals.halves[0][i];
            const double second = residuals.halves[1][i];
            meanSquare += scale * first * second / static_cast<double>(count) / colorTargets;
            // An error counts only as far as both halves agree on it.
            if (first * second > 0)
                worstSquare = std::max(worstSquare, scale * std::min(first * first, second * second));
        }
        start += count;
    }
    return {.typicalError = std::max(std::sqrt(std::max(meanSquare, 0.0)), outline),
            .worstError = std::max(std::sqrt(worstSquare), outline)};
}

} // namespace

std::vector<std::string> warningsOfUndetermined(const Program& program, const std::vector<FitNumber>& numbers,
                                                const QuadraticModel& model, std::string_view evidence,
                                                std::string_view advice) {
    std::vector<std::string> warnings;
    const std::vector<bool> isInfluential = findInfluential(model, naturalSizes(program, numbers));
    std::vector<std::string> idle;
    std::vector<size_t> influential;
    for (size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i].isLocked)
            continue;
        if (isInfluential[i])
            influential.push_back(i);
        else
            idle.push_back(numbers[i].value.path);
    }
    if (!idle.empty())
        warnings.push_back(fmt::format("The {} do not determine {}: they do not change with {}.", evidence,
                                       join(idle, ", "), idle.size() == 1 ? "it" : "these"));
    std::vector<std::string> entangled;
    for (const size_t i : findEntangled(model, influential))
        entangled.push_back(numbers[i].value.path);
    if (!entangled.empty())
        warnings.push_back(
            fmt::format("The {} do not determine {}: other values would look the same. {} fewer parameters.", evidence,
                        join(entangled, ", "), advice));
    return warnings;
}

FitVerdict judgeFit(const Program& program, const std::vector<FitNumber>& numbers, const Objective& objective,
                    const Renders& renders, const std::optional<QuadraticModel>& model) {
    FitVerdict verdict = measureErrors(objective, renders);
    verdict.matches = verdict.typicalError < kTypicalErrorLimit && verdict.worstError < kWorstErrorLimit;

    verdict.warnings = gradientWarnings(objective.differentiator());
    if (model)
        std::ranges::move(warningsOfUndetermined(program, numbers, *model, "pictures", "Add a view, or fit"),
                          std::back_inserter(verdict.warnings));
    if (!verdict.matches)
        verdict.warnings.push_back(fmt::format(
            "The result still does not match the pictures: it is typically {:.1f}% off, and {:.0f}% at worst. The "
            "start may be too far away, or something that is not fitted may be wrong.",
            100 * verdict.typicalError, 100 * verdict.worstError));
    return verdict;
}

} // namespace isograd
