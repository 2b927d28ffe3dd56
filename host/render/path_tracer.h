#pragma once

#include "render/integrator.h"
#include "render/photon_mapper.h"

#include <map>

namespace isograd {

enum class PathLight { All, OnlyPhotons };

class PathTracer final : public IIntegrator {
public:
    explicit PathTracer(const Program& program, PathLight light = PathLight::All);

    void restart(const View& view, uint32_t totalSamples) override;
    /// Forgets all samples, and sends photons as before. Two renders then differ by the scene's change alone.
    void restartWithSameAim();

    void add(SampleRange samples, const Film& film, RenderStatistics& statistics) override;

private:
    struct Round;

    /// What fits a submit, for one band.
    struct Pace {
        /// Over all its pixels.
        Pacer segments{1, kSubmitSeconds};
        /// For when one segment of each pixel may be too much already.
        PacedDispatch dispatch;
    };

    /// Readies the photon map of a sample, if the scene has caustics. Returns the first sample that it does not serve.
    uint32_t preparePhotons(uint32_t sample, RenderStatistics& statistics);
    /// Takes every pixel of the band on by the round's segments. Returns the seconds on the device.
    double advance(const Round& round, const Band& band, bool isStart, PacedDispatch& dispatch);
    void finishRound(Round round, const Band& band, RenderStatistics& statistics);

    const Program& program_;
    Device& device_;
    PathLight light_;
    Kernel kernel_;
    Buffer status_;
    size_t bandPixels_;
    /// Made when a scene first has caustics, as it compiles.
    std::optional<PhotonMapper> photons_;
    bool isAimed_ = false;

    View view_;
    bool isFirst_ = true;
    Buffer progress_;
    Buffer paths_;
    Buffer recentSums_;
    Buffer oldSums_;

    /// By each band's top row.
    std::map<uint32_t, Pace> paces_;
    /// For one pixel. It falls when the driver cuts loops short.
    double mostSegments_ = 1 << 16;
};

} // namespace isograd
