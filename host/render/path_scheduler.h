#pragma once

#include "program/program.h"
#include "render/integrator.h"

namespace isograd {

/// A round ends, and the recent sums are carried over, whenever the sample number reaches a multiple of this.
constexpr uint32_t kMostRoundSamples = 1024;

/// As in slang/engine/dispatch/round.slang.
struct Round {
    uint32_t firstSample;
    uint32_t sampleCount;
    uint32_t maxBounces;
    uint32_t carries;
    uint32_t showsOnlyPhotons;
    float clamp;
};

/// One way to spread a round's paths over a device's threads. All give the same samples, but for rounding.
class IPathScheduler {
public:
    virtual ~IPathScheduler() = default;

    /// The caller gives the photon map to the first, the sums to the second, and the film to both. They may be the
    /// same.
    virtual Kernel& shadingKernel() = 0;
    virtual Kernel& summingKernel() = 0;

    /// The most that a band should have.
    virtual size_t bandPixels() const = 0;

    virtual void run(const Round& round, const Band& band, RenderStatistics& statistics) = 0;
};

/// What `render.scheduler` comes to. It follows from types, never from numbers or the number of samples,
/// so that a sample has the same bits in any render.
Scheduler chooseScheduler(const Scene& scene, const DeviceInfo& device);

/// The kernels that it asks for.
std::vector<CompileRequest> kernelsOf(Scheduler scheduler);

/// A thread takes a pixel's paths from start to end: slang/kernels/path.slang.
std::unique_ptr<IPathScheduler> makeMegakernel(const Program& program);

/// The most that the wavefront's buffers take.
size_t usualWavefrontBytes(const DeviceInfo& device);

/// Marches are queued for a kernel of their own: slang/kernels/wavefront.slang.
std::unique_ptr<IPathScheduler> makeWavefront(const Program& program, size_t mostBytes);

} // namespace isograd
