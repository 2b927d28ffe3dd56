#include "render/previewer.h"

#include "isograd/error.h"
#include "program/needs.h"
#include "program/program.h"

#include <cmath>
#include <map>

namespace isograd {
namespace {

/// As `PreviewPass` in slang/engine/dispatch/preview_pass.slang.
struct Pass {
    Band band;
    uint32_t depth;
    uint32_t mostSurfaces;
    uint32_t sample;
    uint32_t isFirstSample;
    float footprint;
};

// For each pixel, in the buffers of slang/kernels/preview_stages.slang.
constexpr size_t kFindingBytes = 9 * sizeof(glm::uvec4);
constexpr size_t kPreviewPathBytes = 6 * sizeof(glm::uvec4);

/// Ice in water in a tumbler has six faces before whatever lies behind it.
uint32_t mostSurfacesOf(const Scene& scene) {
    return !scene.hasMirrors() ? 1 : scene.hasMedia() ? 10 : 6;
}

class Previewer final : public IIntegrator {
public:
    Previewer(const Program& program, Haste haste)
        : device_(program.context().device()),
          kernels_(program.leanKernels(previewKernels(program.scene(), device_.info(), haste),
                                       program.needs() | kUsualNeeds)),
          scratch_(hasStages() ? program.context().scratch("the preview") : nullptr), status_(device_, sizeof(Status)),
          mostSurfaces_(mostSurfacesOf(program.scene())) {
        kernels_.back().bind("status", status_);
        if (hasStages()) {
            const DeviceInfo& info = device_.info();
            const auto bytes = std::min<size_t>({info.memoryBytes / 64, info.maxStorageBufferRange, size_t{1} << 29});
            bandPixels_ = bytes / (kFindingBytes + pathBytes());
        }
    }

    void restart(const View& view, uint32_t totalSamples) override {
        view_ = view;
        isFirst_ = true;
        // Samples do part of the filtering, so each covers less of the pixel.
        footprint_ = std::max(1 / std::sqrt(static_cast<float>(totalSamples)), 0.125F);
    }

    void add(SampleRange samples, const Film& film, RenderStatistics& statistics) override;

private:
    bool hasStages() const { return kernels_.size() > 1; }
    size_t pathBytes() const { return mostSurfaces_ > 1 ? kPreviewPathBytes : 0; }
    Band bandAt(uint32_t top) const { return Band::startingAt(view_, top, bandPixels_, device_.info()); }
    std::vector<BufferRange> makeRoom();
    void record(Commands& commands, std::span<Kernel> kernels, Pass pass) const;

    Device& device_;
    std::vector<Kernel> kernels_;
    std::shared_ptr<Scratch> scratch_;
    Buffer status_;
    uint32_t mostSurfaces_;
    size_t bandPixels_ = kMaxBandPixels;
    View view_;
    float footprint_ = 1;
    bool isFirst_ = true;
    /// By each band's top row, since the cost of one says nothing of another's.
    std::map<uint32_t, PacedDispatch> paces_;
};

std::vector<BufferRange> Previewer::makeRoom() {
    const uint32_t side = kernels_.front().compiled().groupSize[0];
    while (true) {
        const Band largest = bandAt(0);
        const size_t pixels = largest.pixels();
        const size_t tiles = size_t{largest.view.size.x / side + 1} * (largest.rows / side + 1);
        const std::array sizes{tiles * sizeof(uint32_t), pixels * kFindingBytes, pixels * pathBytes()};
        try {
            return scratch_->provide(device_, sizes);
        } catch (const SystemError&) {
            // Other programs may hold most of the memory, and thinner bands give the same picture.
            bandPixels_ = pixels / 4;
            if (bandAt(0).rows == largest.rows)
                throw;
        }
    }
}

void Previewer::record(Commands& commands, std::span<Kernel> kernels, Pass pass) const {
    for (; pass.depth <= (hasStages() ? pass.mostSurfaces : 1); ++pass.depth)
        for (Kernel& kernel : kernels)
            kernel.set("pass", pass).dispatch(commands, pass.band.view.size.x, pass.band.rows);
}

void Previewer::add(SampleRange samples, const Film& film, RenderStatistics& statistics) {
    // A binding keeps its memory alive, so only copies are given the scratch.
    std::vector<Kernel> kernels = kernels_;
    std::unique_lock<std::mutex> lock;
    if (hasStages()) {
        lock = scratch_->lock();
        const std::vector<BufferRange> room = makeRoom();
        for (Kernel& kernel : kernels)
            kernel.bind("tileDepths", room[0]).bind("findings", room[1]).bind("paths", room[2]);
    }
    for (uint32_t sample = samples.first; sample < samples.end(); ++sample) {
        for (Band band; band.end() < view_.size.y;) {
            band = bandAt(band.end());
            film.bind(kernels.back(), band);
            const Pass pass{band, 1, mostSurfaces_, sample, isFirst_ ? 1U : 0U, footprint_};
            statistics.deviceSeconds +=
                paces_[band.top].run(device_, {view_.size.x, band.rows, 1}, kernels.front().compiled().groupSize,
                                     [&](Commands& commands) { record(commands, kernels, pass); });
        }
        isFirst_ = false;
    }
    for (const Kernel& kernel : kernels)
        kernel.checkLoops();
    const Status status = status_.download<Status>().front();
    statistics.badSamples += status.badSamples;
    if (status.badSamples > 0)
        status_.fill();
}

} // namespace

std::vector<CompileRequest> previewKernels(const Scene& scene, const DeviceInfo& device, Haste haste) {
    // Lavapipe compiles one kernel at a time, and takes long over threads that have nothing to do.
    const bool stagesPay = haste == Haste::FirstPicture && !device.isSoftware;
    if (scene.render.scheduler == Scheduler::Auto ? !stagesPay : scene.render.scheduler == Scheduler::Megakernel)
        return {{.module = "kernels.preview"}};
    return {{.module = "kernels.preview_stages", .entryPoint = "findHits"},
            {.module = "kernels.preview_stages", .entryPoint = "takeGradients"},
            {.module = "kernels.preview_stages", .entryPoint = "bounce"},
            {.module = "kernels.preview_stages", .entryPoint = "addLight"}};
}

std::unique_ptr<IIntegrator> makePreviewer(const Program& program, Haste haste) {
    return std::make_unique<Previewer>(program, haste);
}

} // namespace isograd
