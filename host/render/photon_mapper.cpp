#include "render/photon_mapper.h"

#include "render/beams.h"

#include <bit>
#include <cmath>
#include <random>
#include <utility>

namespace isograd {
namespace {

// These mirror slang/kernels/photons.slang and its modules.
constexpr size_t kViewMarks = 1 << 18;
constexpr size_t kPixelSpreadBytes = 32;
constexpr size_t kPhotonCellBytes = 24;

struct Shot {
    View view;
    uint32_t maxBounces;
    uint32_t countBits;
    uint32_t seed;
    uint32_t beamCount;
    uint32_t casterCount;
};

struct Trial {
    uint32_t beam;
    float power;
    float importance;
    uint32_t isInView;
};

constexpr uint32_t kMarkedPaths = 1 << 13;
constexpr uint32_t kTrialBits = 14;
/// Rounds of trials go on until so many have had so many photons in view, or to the last number.
constexpr int kLearningRounds = 3;
constexpr uint32_t kLeastTrialsInView = 256;
constexpr int kMostTrialRounds = 10;

/// For each sample, a photon for so many pixels; within the other two.
constexpr double kPixelsPerPhoton = 8;
constexpr double kLeastPhotonsPerSample = 4096;
constexpr uint32_t kMostPhotonBits = 21;

/// The most pixels across a cell, up to so many samples. It then shrinks by their cube root (Knaus and Zwicker,
/// "Progressive Photon Mapping: A Probabilistic Approach", 2011).
constexpr double kFirstCellPixels = 4;
constexpr double kFirstSamples = 16;

/// A typical photon is worth so many counts.
constexpr double kCountsPerPhoton = 1 << 16;

template <typename T>
void uploadGrowing(Device& device, Buffer& buffer, const std::vector<T>& values) {
    if (buffer.size() < values.size() * sizeof(T))
        buffer = Buffer(device, 2 * values.size() * sizeof(T), "the caustics");
    buffer.upload(values);
}

} // namespace

PhotonMapper::PhotonMapper(const Program& program)
    : program_(program), device_(program.context().device()), mark_(program.kernel("kernels.photons", "markView")),
      shoot_(program.kernel("kernels.photons", "shoot")), spread_(device_, kPixelSpreadBytes),
      marks_(device_, kViewMarks * sizeof(uint32_t)), trials_(device_, sizeof(Trial) << kTrialBits),
      cells_(device_, kPhotonCellBytes) {
    for (Kernel* kernel : {&mark_, &shoot_})
        kernel->bind("pixelSpread", spread_).bind("viewMarks", marks_).bind("trials", trials_);
}

SampleRange PhotonMapper::runOf(uint32_t sample) {
    // The first are short, so that a picture of few samples does not wait for photons that it will not use.
    constexpr uint32_t kLongest = 64;
    uint32_t first = 0;
    for (uint32_t end = 4; end <= kLongest; first = std::exchange(end, 4 * end))
        if (sample < end)
            return {first, end - first};
    return {sample / kLongest * kLongest, kLongest};
}

double PhotonMapper::shoot(uint32_t countBits, uint32_t seed, const PhotonMap& map) {
    const PhotonRoutes& routes = program_.photonRoutes();
    const Shot shot{view_,      program_.scene().render.bounces,
                    countBits,  seed,
                    beamCount_, static_cast<uint32_t>(routes.casters.size())};
    shoot_.bind("beams", beams_).bind("casters", casters_).bind("sources", sources_).bind("photonCells", cells_);
    return shoot_.set("shot", shot).set("map", map).run(1U << countBits);
}

double PhotonMapper::aim(const View& view) {
    view_ = view;
    prepared_.reset();
    marks_.fill();
    double seconds = mark_.set("view", view).set("maxBounces", program_.scene().render.bounces).run(kMarkedPaths);

    const PhotonRoutes& routes = program_.photonRoutes();
    uploadGrowing(device_, casters_, routes.casters);
    uploadGrowing(device_, sources_, routes.sources);
    Beams beams(static_cast<uint32_t>(routes.pairs()));
    const auto uploadBeams = [&] {
        uploadGrowing(device_, beams_, beams.table());
        beamCount_ = static_cast<uint32_t>(beams.size());
    };
    std::mt19937 random(~view.seed);
    typicalPower_ = 0;
    for (int round = 0, learned = 0; learned < kLearningRounds && round < kMostTrialRounds; ++round) {
        uploadBeams();
        seconds += shoot(kTrialBits, random(), {});
        std::vector<double> importances(beams.size());
        std::vector<float> powers;
        uint32_t inView = 0;
        for (const Trial& trial : trials_.download<Trial>(size_t{1} << kTrialBits)) {
            if (trial.power > 0 && std::isfinite(trial.importance)) {
                importances[trial.beam] += trial.importance;
                powers.push_back(trial.power);
                inView += trial.isInView;
            }
        }
        if (powers.empty())
            continue;
        const auto median = powers.begin() + std::ssize(powers) / 2;
        std::ranges::nth_element(powers, median);
        typicalPower_ = std::ldexp(double{*median}, kTrialBits);
        beams.learn(importances);
        learned += inView >= kLeastTrialsInView ? 1 : 0;
    }
    uploadBeams();
    return seconds;
}

double PhotonMapper::prepare(uint32_t sample, Kernel& reader) {
    const SampleRange run = runOf(sample);
    double seconds = 0;
    if (typicalPower_ == 0) {
        map_ = {};
    } else if (prepared_ != run.first) {
        const double wanted = run.count * static_cast<double>(view_.pixels()) / kPixelsPerPhoton;
        const double count = std::max(wanted, run.count * kLeastPhotonsPerSample);
        const uint32_t countBits = std::min(static_cast<uint32_t>(std::lround(std::log2(count))), kMostPhotonBits);
        const double photons = std::ldexp(1.0, static_cast<int>(countBits));
        const double shrinkage = std::cbrt(kFirstSamples / std::max<double>(run.end(), kFirstSamples));

        std::seed_seq seeds{view_.seed, run.first};
        std::mt19937 random(seeds);
        const auto uniform = [&] { return static_cast<float>(random() >> 8) * 0x1p-24F; };
        map_ = {.shift = {uniform(), uniform(), uniform()},
                .unit = std::exp2(uniform()),
                // Cells grow where there are fewer photons than wanted.
                .pixels = static_cast<float>(kFirstCellPixels * shrinkage * std::sqrt(std::max(wanted / photons, 1.0))),
                .shrinkage = static_cast<float>(shrinkage),
                .quantum = static_cast<float>(typicalPower_ / photons / kCountsPerPhoton),
                .cellCount = 2U << countBits};
        const size_t bytes = map_.cellCount * kPhotonCellBytes;
        if (cells_.size() < bytes)
            cells_ = Buffer(device_, bytes, "the caustics");
        seconds += device_.submit([&](Commands& commands) { commands.fill(cells_.range(0, bytes)); });
        uploadGrowing(device_, casters_, program_.photonRoutes().casters);
        seconds += shoot(countBits, random(), map_);
        prepared_ = run.first;
    }
    reader.set("photonMap", map_).bind("photonCells", cells_).bind("pixelSpread", spread_);
    return seconds;
}

} // namespace isograd
