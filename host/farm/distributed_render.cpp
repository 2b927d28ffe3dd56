#include "farm/distributed_render.h"

#include "base/stopwatch.h"
#include "farm/scene_hash.h"
#include "isograd/error.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <utility>

namespace isograd {
namespace {

/// What a rank tells the others of a pass.
struct PassReport {
    std::string samples;
    double deviceSeconds = 0;
    uint64_t badSamples = 0;
    bool wantsToStop = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PassReport, samples, deviceSeconds, badSamples, wantsToStop)

} // namespace

DistributedRender::DistributedRender(FrameRenderer& renderer, const Communicator& ranks, SampleRange wanted)
    : renderer_(renderer), ranks_(ranks), wanted_(wanted), result_{.sceneHash = hashScene(renderer.scene()),
                                                                   .tone = renderer.scene().render.toneMapping()} {
    const std::vector<std::string> jobs = ranks.exchange(result_.sceneHash + wanted_.text());
    if (const auto odd = std::ranges::adjacent_find(jobs, std::not_equal_to()); odd != jobs.end())
        throw InputError(fmt::format("ranks 0 and {} have different scenes or samples. Give all the same files and "
                                     "options, or give --no-mpi to let each render its own picture",
                                     odd - jobs.begin() + 1));
}

bool DistributedRender::canResume(const PartialRender& part) const {
    const RenderSettings& render = renderer_.scene().render;
    return part.sceneHash == result_.sceneHash && part.samples.without(wanted_).empty() &&
           part.alpha.empty() != render.transparent &&
           glm::uvec2(part.pixels.width(), part.pixels.height()) == glm::uvec2(render.width, render.height);
}

void DistributedRender::resume(const std::filesystem::path& file) {
    PartialRender part = readPartialRender(file);
    if (!canResume(part)) {
        const std::string reason =
            part.sceneHash == result_.sceneHash && !part.samples.without(wanted_).empty()
                ? fmt::format("holds samples {}, and only {} are wanted", part.samples.text(), wanted_.text())
                : "is of a different scene";
        throw InputError(fmt::format("{}: {}. Repeat the options that made it, or leave --resume out to start afresh",
                                     file.string(), reason));
    }
    result_.add(part.samples, std::move(part.pixels), std::move(part.alpha));
}

void DistributedRender::runPass(double seconds, const Progress& progress) {
    // Only the root knows what was resumed.
    result_.samples = SampleSet::parse(ranks_.exchange(result_.samples.text()).front()).value();
    const SampleSet share = wanted_.without(result_.samples).piece(ranks_.rank(), ranks_.size());

    const Stopwatch stopwatch;
    PartialRender own;
    RenderStatistics statistics;
    bool wantsToStop = false;
    for (const SampleRange& range : share.ranges()) {
        const auto goesOn = [&] { return !wantsToStop && stopwatch.seconds() < seconds; };
        Picture picture = renderer_.takeSamples(range, [&](uint32_t samples) {
            wantsToStop =
                progress && !progress(result_.samples.count() + (own.samples.count() + samples) * ranks_.size());
            return goesOn();
        });
        own.add(SampleSet({range.first, picture.samples}), std::move(picture.image), std::move(picture.alpha));
        accumulate(statistics, picture.statistics);
        if (!goesOn())
            break;
    }
    collect(std::move(own), statistics, wantsToStop);
}

void DistributedRender::collect(PartialRender own, const RenderStatistics& statistics, bool wantsToStop) {
    const nlohmann::json mine =
        PassReport{own.samples.text(), statistics.deviceSeconds, statistics.badSamples, wantsToStop};
    const std::vector<std::string> reports = ranks_.exchange(mine.dump());
    for (const auto bytes : {std::as_bytes(own.pixels.pixels()), std::as_bytes(std::span(own.alpha))}) {
        if (!ranks_.isRoot() && !bytes.empty())
            ranks_.send(0, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }

    for (uint32_t rank = 0; rank < ranks_.size(); ++rank) {
        const auto report = nlohmann::json::parse(reports[rank]).get<PassReport>();
        const SampleSet samples = SampleSet::parse(report.samples).value();
        accumulate(statistics_, {report.deviceSeconds, report.badSamples});
        isStopped_ |= report.wantsToStop;
        if (!ranks_.isRoot() || samples.empty()) {
            result_.samples = result_.samples.with(samples);
        } else if (rank == 0) {
            result_.add(samples, std::exchange(own.pixels, {}), std::exchange(own.alpha, {}));
        } else {
            Image pixels(result_.pixels.width(), result_.pixels.height());
            ranks_.receive(rank).copy(reinterpret_cast<char*>(pixels.pixels().data()), pixels.pixels().size_bytes());
            std::vector<float> alpha(result_.alpha.size());
            if (!alpha.empty())
                ranks_.receive(rank).copy(reinterpret_cast<char*>(alpha.data()), std::span(alpha).size_bytes());
            result_.add(samples, std::move(pixels), std::move(alpha));
        }
    }
}

} // namespace isograd
