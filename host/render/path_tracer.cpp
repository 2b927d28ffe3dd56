#include "render/path_tracer.h"

namespace isograd {

PathTracer::PathTracer(const Program& program, PathLight light, std::optional<size_t> wavefrontBytes)
    : program_(program), device_(program.context().device()), light_(light),
      scheduler_(chooseScheduler(program.scene(), device_.info()) == Scheduler::Wavefront
                     ? makeWavefront(program, wavefrontBytes.value_or(usualWavefrontBytes(device_.info())))
                     : makeMegakernel(program)) {
    // Without a map, the kernel reads neither of its buffers. The binding keeps this one alive.
    const Buffer unread(device_, sizeof(glm::vec4));
    scheduler_->shadingKernel().bind("photonCells", unread).bind("pixelSpread", unread);
}

void PathTracer::restart(const View& view, uint32_t /*totalSamples*/) {
    if (view.size != view_.size) {
        recentSums_ = Buffer(device_, view.pixels() * sizeof(glm::vec4), "the picture");
        oldSums_ = Buffer(device_, view.pixels() * sizeof(glm::vec4), "the picture");
    } else {
        clearSums();
    }
    view_ = view;
    isAimed_ = false;
}

void PathTracer::clearSums() {
    recentSums_.fill();
    oldSums_.fill();
}

void PathTracer::restartWithSameAim() {
    clearSums();
    if (photons_)
        photons_->forgetMap();
}

uint32_t PathTracer::preparePhotons(uint32_t sample, RenderStatistics& statistics) {
    if (program_.photonRoutes().pairs() == 0) {
        scheduler_->shadingKernel().set("photonMap", PhotonMap());
        return UINT32_MAX;
    }
    if (!photons_)
        photons_.emplace(program_);
    if (!isAimed_)
        statistics.deviceSeconds += photons_->aim(view_);
    isAimed_ = true;
    statistics.deviceSeconds += photons_->prepare(sample, scheduler_->shadingKernel());
    return PhotonMapper::runOf(sample).end();
}

void PathTracer::add(SampleRange samples, const Film& film, RenderStatistics& statistics) {
    for (uint32_t first = samples.first; first < samples.end();) {
        const uint32_t end = std::min(
            {samples.end(), (first / kMostRoundSamples + 1) * kMostRoundSamples, preparePhotons(first, statistics)});
        const Round round{first,
                          end - first,
                          program_.scene().render.bounces,
                          end % kMostRoundSamples == 0 ? 1U : 0U,
                          light_ == PathLight::OnlyPhotons ? 1U : 0U,
                          program_.scene().render.clamp};
        for (Band band; band.end() < view_.size.y;) {
            band = Band::startingAt(view_, band.end(), scheduler_->bandPixels(), device_.info());
            film.bind(scheduler_->shadingKernel(), band);
            film.bind(scheduler_->summingKernel(), band);
            scheduler_->summingKernel()
                .bind("recentSums", band.of(recentSums_, sizeof(glm::vec4)))
                .bind("oldSums", band.of(oldSums_, sizeof(glm::vec4)));
            scheduler_->run(round, band, statistics);
        }
        first = end;
    }
}

} // namespace isograd
