#include "render/denoiser_features.h"

namespace isograd {
namespace {

constexpr uint32_t kSamplesPerDispatch = 32;

} // namespace

void DenoiserFeatures::restart(const View& view, uint32_t firstSample) {
    for (Buffer* sums : {&albedoSums_, &emissionSums_, &geometrySums_}) {
        if (view.size == view_.size)
            sums->fill();
        else
            *sums = Buffer(program_.context().device(), view.pixels() * sizeof(glm::vec4), "the denoiser's features");
    }
    view_ = view;
    done_ = {firstSample, 0};
}

double DenoiserFeatures::extendTo(uint32_t count) {
    double seconds = 0;
    // Lavapipe limits the turns of a thread's loops.
    const uint32_t most = program_.context().device().info().isSoftware ? 1 : kSamplesPerDispatch;
    while (done_.count < count) {
        const uint32_t more = std::min(count - done_.count, most);
        kernel_.set("firstSample", done_.end())
            .set("sampleCount", more)
            .set("maxBounces", program_.scene().render.bounces);
        done_.count += more;
        for (Band band; band.end() < view_.size.y;) {
            band = Band::startingAt(view_, band.end(), kMaxBandPixels, program_.context().device().info());
            kernel_.set("band", band)
                .bind("albedoSums", band.of(albedoSums_, sizeof(glm::vec4)))
                .bind("emissionSums", band.of(emissionSums_, sizeof(glm::vec4)))
                .bind("geometrySums", band.of(geometrySums_, sizeof(glm::vec4)));
            seconds += kernel_.run(view_.size.x, band.rows);
        }
    }
    return seconds;
}

} // namespace isograd
