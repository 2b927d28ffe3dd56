#pragma once

#include "render/path_scheduler.h"
#include "render/photon_mapper.h"

namespace isograd {

enum class PathLight { All, OnlyPhotons };

class PathTracer final : public IIntegrator {
public:
    /// `wavefrontBytes` takes the place of `usualWavefrontBytes`.
    explicit PathTracer(const Program& program, PathLight light = PathLight::All,
                        std::optional<size_t> wavefrontBytes = {});

    void restart(const View& view, uint32_t totalSamples) override;
    /// Forgets all samples, and sends photons as before. Two renders then differ by the scene's change alone.
    void restartWithSameAim();

    void add(SampleRange samples, const Film& film, RenderStatistics& statistics) override;

private:
    void clearSums();
    /// Readies the photon map of a sample, if the scene has caustics. Returns the first sample that it does not serve.
    uint32_t preparePhotons(uint32_t sample, RenderStatistics& statistics);

    const Program& program_;
    Device& device_;
    PathLight light_;
    std::unique_ptr<IPathScheduler> scheduler_;
    /// Made when a scene first has caustics, as it compiles.
    std::optional<PhotonMapper> photons_;
    bool isAimed_ = false;

    View view_;
    Buffer recentSums_;
    Buffer oldSums_;
};

} // namespace isograd
