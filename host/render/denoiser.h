#pragma once

#include "program/kernel_chain.h"
#include "render/denoiser_features.h"
#include "render/renderer.h"

#include <memory>

namespace isograd {

class OpenImageDenoise;

/// What a denoiser of a moving picture knows from earlier frames.
class ILightMemory {
public:
    virtual ~ILightMemory() = default;

    /// Mixes that with this frame's light, which has so many samples, and remembers the result. The buffers are as in
    /// kernels/denoise.slang. Returns its seconds on the device.
    virtual double blend(const Buffer& light, uint32_t samples, const Buffer& blended) = 0;
};

/// Takes the noise out of a path-traced picture.
///
///     Denoiser denoiser(program);
///     renderer.render();
///     denoiser.run(renderer);
///     Image picture = denoiser.download();
class Denoiser {
public:
    /// With so many, a moving picture is the path tracer's own.
    static constexpr uint32_t kUnfilteredSamples = 1024;

    /// Throws, before anything is rendered, if the method is not installed or the scene's picture is too large.
    explicit Denoiser(const Program& program, DenoiseMethod method = DenoiseMethod::Builtin);
    /// For a moving picture. As samples gather, its result gives way to the picture itself, which has no bias.
    Denoiser(const Program& program, ILightMemory& memory);
    ~Denoiser();

    /// Denoises the renderer's picture as it stands, and returns the seconds on the device. A preview has no noise,
    /// and is copied.
    double run(const Renderer& renderer);

    /// The same for a renderer that has only gained samples since the last call. It keeps the features gathered so far.
    double update(const Renderer& renderer);

    /// Laid out like Renderer::picture.
    const Buffer& picture() const { return picture_; }

    /// The picture, with an alpha of 1.
    Image download() const { return downloadImage(picture_, size_); }

private:
    void checkSize(const View& view) const;
    double filter(const Buffer& noisy, const DenoiserFeatures& own, uint32_t samples);

    const Program& program_;
    std::unique_ptr<OpenImageDenoise> oidn_;
    ILightMemory* memory_ = nullptr;
    uint32_t affordableSamples_ = 0;
    Kernel features_;
    /// Over the picture's own samples, while they are few, and over more.
    DenoiserFeatures own_;
    DenoiserFeatures many_;
    Kernel separate_;
    Kernel despeckle_;
    Kernel measure_;
    Kernel smooth_;
    Kernel combine_;
    KernelChain cleaning_;
    KernelChain smoothing_;
    glm::uvec2 size_{};
    Buffer picture_;
    Buffer scratch_;
};

} // namespace isograd
