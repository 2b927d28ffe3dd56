#pragma once

#include "diff/differentiator.h"
#include "optimize/least_squares.h"
#include "optimize/pyramid.h"
#include "optimize/target.h"
#include "render/renderer.h"

#include <array>

namespace isograd {

/// How renders differ from the targets at one level of blur. Each of the two halves has its own samples: the square of
/// one noisy residual would draw a fit towards whatever renders smoothly, but the product of two does not.
struct Residuals {
    std::array<std::vector<float>, 2> halves;

    double loss() const;
    /// What the samples' noise would add to a plain square.
    double noise() const;
    /// The standard error of a loss that is all noise. A few bright cells can make most of it.
    double lossError() const;
    /// Whether the loss is above that of `before` by more than chance explains.
    bool isClearlyWorseThan(const Residuals& before) const;
};

/// Two renders for each target, and how they differ from it.
struct Renders {
    std::vector<std::array<Image, 2>> pairs;
    /// From level 1 on, scaled so that the loss is a mean.
    std::vector<Residuals> levels;

    const Residuals& residuals(int level) const { return levels.at(static_cast<size_t>(level - 1)); }
};

/// The loss of a fit: the mean square of relative errors, between blurred pictures.
class Objective {
public:
    Objective(Program& program, const std::vector<Parameter>& parameters, std::vector<FitTarget> targets);

    const std::vector<FitTarget>& targets() const { return targets_; }
    /// Of all targets together.
    size_t pixels() const;
    /// Levels run from 1, which is nearly sharp, to this. One more, which blurs across the whole picture, may be asked
    /// for.
    int topLevel() const { return topLevel_; }
    const Differentiator& differentiator() const { return differentiator_; }

    Image render(const FitTarget& target, uint32_t seed, uint32_t samples);

    /// At the program's numbers. Equal seeds make two calls differ by the numbers alone.
    Renders render(uint32_t seed, uint32_t samplesPerHalf);

    /// The loss around the program's numbers, which `renders` must show. Its derivatives have samples of their own.
    QuadraticModel linearize(const Renders& renders, int level, uint32_t seed, uint32_t samplesPerHalf);

private:
    /// How much each channel of each pixel counts. A clipped one does only while the render is below it.
    static Plane gate(const FitTarget& target, const std::array<Image, 2>& renders);
    /// Appends the values of a level, each times its factor.
    void weigh(size_t target, int level, const Plane& coarse, std::vector<float>& to) const;
    void addResiduals(size_t target, Renders& renders) const;

    Program& program_;
    std::vector<FitTarget> targets_;
    size_t parameterCount_;
    int topLevel_ = 1;
    /// By target and level: the factor for each value of that level.
    std::vector<std::vector<std::vector<float>>> factors_;
    std::optional<Renderer> renderer_;
    Differentiator differentiator_;
};

} // namespace isograd
