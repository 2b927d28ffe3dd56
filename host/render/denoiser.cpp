#include "render/denoiser.h"

#include "isograd/error.h"
#include "render/oidn.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace isograd {
namespace {

/// Features get this many times the picture's samples until they have kSmoothSamples, since they cost much less.
constexpr uint32_t kGuideFactor = 4;
constexpr uint32_t kSmoothSamples = 32;
/// Further samples of the picture change its features too little to retrace them.
constexpr uint32_t kMostGuideSamples = 256;

/// Each pass doubles the stride, so the filter is 61 pixels across.
constexpr int kPasses = 4;

/// History would blur textures and outlines, so in a moving picture they get the samples that fit in this time.
constexpr double kMovingFeatureSeconds = 3e-3;

/// A moving picture at rest fades into the path tracer's own while its samples double so often.
constexpr float kFadeDoublings = 4;

Kernel filterKernel(const Program& program, const std::string& entryPoint) {
    return {program.context(), CompileRequest{.module = "kernels.denoise", .entryPoint = entryPoint}};
}

} // namespace

Denoiser::Denoiser(const Program& program, DenoiseMethod method)
    : program_(program), oidn_(method == DenoiseMethod::Oidn ? std::make_unique<OpenImageDenoise>() : nullptr),
      features_(program.kernel("kernels.denoiser_features")), own_(program, features_), many_(program, features_),
      separate_(filterKernel(program, "separate")), despeckle_(filterKernel(program, "despeckle")),
      measure_(filterKernel(program, "measure")), smooth_(filterKernel(program, "smooth")),
      combine_(filterKernel(program, "combine")) {
    checkSize(View::of(program));
}

Denoiser::Denoiser(const Program& program, ILightMemory& memory) : Denoiser(program) {
    memory_ = &memory;
}

Denoiser::~Denoiser() = default;

void Denoiser::checkSize(const View& view) const {
    const uint64_t most = program_.context().device().info().maxStorageBufferRange / sizeof(glm::vec4);
    if (!oidn_ && view.pixels() > most)
        throw InputError(fmt::format("this device can denoise at most {} pixels, and {}x{} has more; "
                                     "use a smaller size or --denoise=oidn",
                                     most, view.size.x, view.size.y));
}

double Denoiser::run(const Renderer& renderer) {
    const View& view = renderer.view();
    checkSize(view);
    if (view.size != size_) {
        for (Buffer* buffer : {&picture_, &scratch_})
            *buffer = Buffer(program_.context().device(), view.pixels() * sizeof(glm::vec4), "the denoised picture");
        size_ = view.size;
    }
    own_.restart(view, renderer.samples().first);
    many_.restart(view, renderer.samples().first);
    return update(renderer);
}

double Denoiser::update(const Renderer& renderer) {
    const uint32_t samples = std::min(renderer.samples().count, kMostGuideSamples);
    if (program_.scene().render.integrator != Integrator::Path || samples == 0)
        return program_.context().device().submit(
            [&](Commands& commands) { commands.copy(renderer.picture(), picture_); });

    // An outline must keep the samples that its alpha was counted from.
    const uint32_t factor = program_.scene().render.transparent ? 1 : kGuideFactor;
    const uint32_t wanted = std::max(factor * samples, factor > 1 ? affordableSamples_ : 0);
    double seconds = many_.extendTo(std::max(samples, std::min(wanted, kSmoothSamples)));
    if (memory_ != nullptr && samples == 1 && seconds > 0)
        affordableSamples_ =
            static_cast<uint32_t>(std::min<double>(wanted * kMovingFeatureSeconds / seconds, kSmoothSamples));
    DenoiserFeatures& own = samples < kSmoothSamples ? own_ : many_;
    seconds += own.extendTo(samples);
    if (oidn_) {
        picture_.upload(oidn_->denoise(renderer.picture(), own, many_, size_));
        return seconds;
    }
    return seconds + filter(renderer.picture(), own, renderer.samples().count);
}

double Denoiser::filter(const Buffer& noisy, const DenoiserFeatures& own, uint32_t samples) {
    std::vector<Kernel> passes;
    const auto pass = [&](Kernel& kernel) {
        std::swap(picture_, scratch_);
        kernel.bind("picture", noisy)
            .bind("ownAlbedoSums", own.albedoSums())
            .bind("ownEmissionSums", own.emissionSums())
            .bind("albedoSums", many_.albedoSums())
            .bind("emissionSums", many_.emissionSums())
            .bind("geometrySums", many_.geometrySums())
            .bind("source", scratch_)
            .bind("target", picture_);
        passes.push_back(kernel.set("grid", size_));
    };
    pass(separate_);
    pass(despeckle_);
    double seconds = cleaning_.run(program_.context().device(), std::exchange(passes, {}), size_);
    if (memory_ != nullptr) {
        std::swap(picture_, scratch_);
        seconds += memory_->blend(scratch_, samples, picture_);
    }
    pass(measure_);
    for (int i = 0; i < kPasses; ++i)
        pass(smooth_.set("stride", 1 << i));
    const float rawShare = 1 + std::log2(static_cast<float>(samples) / kUnfilteredSamples) / kFadeDoublings;
    pass(combine_.set("rawShare", memory_ != nullptr ? std::clamp(rawShare, 0.0F, 1.0F) : 0));
    return seconds + smoothing_.run(program_.context().device(), passes, size_);
}

} // namespace isograd
