#include "optimize/objective.h"

#include "base/parallel.h"
#include "isograd/error.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <numeric>

namespace isograd {
namespace {

/// Up to this level an error is relative to the target's brightness there, so that highlights do not rule. Above it all
/// places count alike, or a bright shape in the wrong place would sooner fade than move.
constexpr int kLastRelativeLevel = 2;

/// An outline is known exactly, where the colours of a photograph seldom are.
constexpr float kOutlineFactor = 4;

double dot(const std::vector<float>& a, const std::vector<float>& b) {
    // Independent sums keep the processor busy.
    constexpr size_t kLanes = 8;
    std::array<double, kLanes> sums{};
    for (size_t i = 0; i < a.size(); ++i)
        sums[i % kLanes] += static_cast<double>(a[i]) * b[i];
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

/// Half the sum and half the difference.
std::array<std::vector<float>, 2> meanAndSpread(std::array<std::vector<float>, 2> pair) {
    for (size_t i = 0; i < pair[0].size(); ++i) {
        const float spread = (pair[0][i] - pair[1][i]) / 2;
        pair[0][i] -= spread;
        pair[1][i] = spread;
    }
    return pair;
}

Plane gated(Plane plane, const Plane& gate) {
    std::ranges::transform(plane.values, gate.values, plane.values.begin(), std::multiplies());
    return plane;
}

std::vector<float> factorsOf(const FitTarget& target, int level, size_t targetCount) {
    const Plane weight = Plane::of(target.weight);
    Plane image = Plane::of(target.image);
    for (size_t i = 0; i < image.values.size(); ++i)
        image.values[i] = std::abs(image.values[i]) * weight.values[i];
    const double area = std::max(dot(weight.values, weight.values), 1.0);
    const auto mean = static_cast<float>(dot(image.values, weight.values) / area);
    const auto rootMeanSquare = static_cast<float>(std::sqrt(dot(image.values, image.values) / area));

    std::vector<float> factors = coarsened(image, level).values;
    const float share = 1 / std::sqrt(static_cast<float>(factors.size() * targetCount));
    for (float& factor : factors) {
        const float typical = mean + (level <= kLastRelativeLevel ? factor : rootMeanSquare);
        factor = share * (target.isOutline ? kOutlineFactor : mean > 0 ? 2 / typical : 1);
    }
    return factors;
}

void requireMostlyFinite(uint64_t badSamples, size_t samples) {
    if (badSamples > samples / 2)
        throw InputError("the loss turned NaN: most samples or their derivatives are not finite at these values. "
                         "`isograd check` finds shapes that cause this; [Limits] keep a field where it is valid");
}

} // namespace

double Residuals::loss() const {
    return dot(halves[0], halves[1]);
}

double Residuals::noise() const {
    const std::vector<float> spread = meanAndSpread(halves)[1];
    return dot(spread, spread);
}

double Residuals::lossError() const {
    std::vector<float> squares = meanAndSpread(halves)[1];
    std::ranges::transform(squares, squares, squares.begin(), std::multiplies());
    return std::sqrt(2 * dot(squares, squares));
}

bool Residuals::isClearlyWorseThan(const Residuals& before) const {
    // Each cell's change is the product of a change in one half and the other half, of which the noise is chance.
    double variance = 0;
    for (size_t i = 0; i < halves[0].size(); ++i) {
        const double moved = halves[0][i] - before.halves[0][i] + halves[1][i] - before.halves[1][i];
        const double spread = halves[0][i] - halves[1][i];
        variance += moved * moved * spread * spread / 4;
    }
    return !(loss() - before.loss() <= 2 * std::sqrt(variance));
}

Objective::Objective(Program& program, const std::vector<Parameter>& parameters, std::vector<FitTarget> targets)
    : program_(program), targets_(std::move(targets)), parameterCount_(parameters.size()),
      differentiator_(program, parameters) {
    for (const FitTarget& target : targets_)
        topLevel_ = std::max(topLevel_, coarsestLevel(target.view.size));
    for (const FitTarget& target : targets_) {
        auto& levels = factors_.emplace_back();
        for (int level = 0; level <= topLevel_ + 1; ++level)
            levels.push_back(factorsOf(target, level, targets_.size()));
    }
    if (!parameters.empty()) {
        differentiator_.compileReverse([&] {
            if (!std::ranges::all_of(targets_, &FitTarget::isOutline))
                renderer_.emplace(program_);
        });
    }
}

size_t Objective::pixels() const {
    size_t pixels = 0;
    for (const FitTarget& target : targets_)
        pixels += target.view.pixels();
    return pixels;
}

Image Objective::render(const FitTarget& target, uint32_t seed, uint32_t samples) {
    const View view{target.view.size, target.view.cameraQuad, target.view.seed + seed};
    if (target.isOutline)
        return differentiator_.value({view, {0, samples}, 0, true});
    if (!renderer_)
        renderer_.emplace(program_);
    renderer_->restart(view, {0, samples});
    renderer_->addSamples(samples);
    requireMostlyFinite(renderer_->statistics().badSamples, view.pixels() * samples);
    return renderer_->download();
}

Renders Objective::render(uint32_t seed, uint32_t samplesPerHalf) {
    Renders renders{.levels = std::vector<Residuals>(static_cast<size_t>(topLevel_) + 1)};
    for (size_t t = 0; const FitTarget& target : targets_) {
        renders.pairs.push_back(
            {render(target, 2 * seed, samplesPerHalf), render(target, 2 * seed + 1, samplesPerHalf)});
        addResiduals(t++, renders);
    }
    return renders;
}

Plane Objective::gate(const FitTarget& target, const std::array<Image, 2>& renders) {
    Image open = target.weight;
    for (size_t i = 0; i < open.pixels().size(); ++i) {
        const glm::vec4 excess = (renders[0].pixels()[i] + renders[1].pixels()[i]) / 2.0F - target.image.pixels()[i];
        open.pixels()[i] *= 1.0F - target.isClipped.pixels()[i] * glm::step(0.0F, excess);
    }
    return Plane::of(open);
}

void Objective::weigh(size_t target, int level, const Plane& coarse, std::vector<float>& to) const {
    to.resize(to.size() + coarse.values.size());
    std::ranges::transform(coarse.values, factors_[target][static_cast<size_t>(level)],
                           to.end() - std::ssize(coarse.values), std::multiplies());
}

void Objective::addResiduals(size_t target, Renders& renders) const {
    const Plane open = gate(targets_[target], renders.pairs[target]);
    const Plane wanted = Plane::of(targets_[target].image);
    for (size_t half = 0; half < 2; ++half) {
        Plane error = Plane::of(renders.pairs[target][half]);
        std::ranges::transform(error.values, wanted.values, error.values.begin(), std::minus());
        error = gated(std::move(error), open);
        for (int level = 1; Residuals & residuals : renders.levels) {
            error = coarsened(std::move(error), 1);
            weigh(target, level++, error, residuals.halves[half]);
        }
    }
}

QuadraticModel Objective::linearize(const Renders& renders, int level, uint32_t seed, uint32_t samplesPerHalf) {
    std::vector<std::array<std::vector<float>, 2>> columns(parameterCount_);
    const uint64_t badBefore = differentiator_.statistics().badSamples;
    // One Jacobian is blurred while the device takes the next.
    std::future<void> blurring = std::async(std::launch::deferred, [] {});
    for (size_t t = 0; t < targets_.size(); ++t) {
        const FitTarget& target = targets_[t];
        const Plane open = gate(target, renders.pairs[t]);
        for (uint32_t half = 0; half < 2; ++half) {
            // Renders take the low seeds.
            const View view{target.view.size, target.view.cameraQuad, target.view.seed + ~(2 * seed + half)};
            Jacobian jacobian = differentiator_.jacobian({view, {0, samplesPerHalf}, kAllTerms, target.isOutline});
            blurring.get();
            blurring = std::async(std::launch::async, [&, t, half, open, raw = std::move(jacobian.columns)]() mutable {
                for (size_t i = 0; i < parameterCount_; ++i)
                    weigh(t, level, coarsened(gated({open.size, std::move(raw[i])}, open), level), columns[i][half]);
            });
        }
    }
    blurring.get();
    requireMostlyFinite(differentiator_.statistics().badSamples - badBefore, 2 * pixels() * samplesPerHalf);

    for (auto& column : columns)
        column = meanAndSpread(std::move(column));
    const std::vector<float> residual = meanAndSpread(renders.residuals(level).halves)[0];
    QuadraticModel model(parameterCount_);
    // A fit that is stopped keeps this step, as the work on the device is done.
    parallelFor<OnCancel::Finish>(parameterCount_, 4, [&](size_t i) {
        model.gradient[i] = dot(columns[i][0], residual);
        for (size_t j = 0; j <= i; ++j) {
            model.noise[i][j] = model.noise[j][i] = dot(columns[i][1], columns[j][1]);
            model.curvature[i][j] = model.curvature[j][i] = dot(columns[i][0], columns[j][0]) - model.noise[i][j];
        }
    });
    return model;
}

} // namespace isograd
