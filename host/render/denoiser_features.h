#pragma once

#include "program/program.h"
#include "render/integrator.h"

namespace isograd {

/// What the path tracer's samples meet first, looking through mirrors and clear glass. A pixel's colour is about
/// emission + albedo * light, and only the light is noisy. Each buffer has a float4 for each pixel: a sum over samples.
class DenoiserFeatures {
public:
    /// The kernel is "kernels.denoiser_features" of the program.
    DenoiserFeatures(const Program& program, Kernel kernel) : program_(program), kernel_(std::move(kernel)) {}

    /// Forgets all samples. The next one has this number.
    void restart(const View& view, uint32_t firstSample);

    /// Adds samples until there are at least this many, and returns their seconds on the device.
    double extendTo(uint32_t count);

    /// The reflectance of the first surface that scatters widely, and in w the weight with which it is seen.
    const Buffer& albedoSums() const { return albedoSums_; }
    /// The light of area lights and the sky that is seen before any such surface, and in w the number of samples.
    const Buffer& emissionSums() const { return emissionSums_; }
    /// That surface's normal and the reciprocal of the distance to it, times its weight.
    const Buffer& geometrySums() const { return geometrySums_; }

private:
    const Program& program_;
    Kernel kernel_;
    View view_;
    SampleRange done_;
    Buffer albedoSums_;
    Buffer emissionSums_;
    Buffer geometrySums_;
};

} // namespace isograd
