#pragma once

#include "image/image_file.h"
#include "render/denoiser.h"
#include "render/gbuffer.h"
#include "render/renderer.h"

#include <filesystem>
#include <optional>

namespace isograd {

struct FrameOptions {
    /// Takes this in place of the light.
    std::optional<Aov> aov;
    std::optional<DenoiseMethod> denoise;
    /// Replaces the scene's own `[compare]`.
    std::optional<Comparison> compare;
    /// Leaves the scene's own `[compare]` out, as an override of its path also does.
    bool ignoresCompare = false;
    Haste haste = Haste::FirstPicture;
};

/// A finished picture, in linear values that are multiplied by its alpha.
struct Picture {
    Image image;
    /// The fewest that any strip has.
    uint32_t samples = 0;
    RenderStatistics statistics;
    /// Only from `takeSamples`, whose image has no room for it, and only with `render.transparent`.
    std::vector<float> alpha = {};
};

void accumulate(RenderStatistics& sum, const RenderStatistics& more);

/// Everything between a scene and its picture file: one renderer, or one for each strip of a comparison.
class FrameRenderer {
public:
    /// Told which strip is being rendered and how many samples it has. Returning false ends that strip.
    using Progress = std::function<bool(size_t strip, uint32_t samples)>;

    FrameRenderer(Context& context, Scene scene, const FrameOptions& options = {});

    /// All strips have one size.
    const Scene& scene(size_t strip = 0) const { return strips_[strip].program->scene(); }
    const FrameOptions& options() const { return options_; }
    /// Empty unless it is a comparison.
    const std::vector<std::string>& labels() const { return labels_; }
    size_t stripCount() const { return strips_.size(); }
    bool hasAlpha() const;

    /// Moves the animation to this time, in seconds.
    void setTime(float time);

    Picture take(const Progress& progress = {});

    /// Why runs of samples cannot be taken apart and averaged; empty if they can.
    std::string whyNotSplittable() const;
    /// Only these samples, with no denoising. Alpha is the number of samples that a pixel has kept.
    Picture takeSamples(SampleRange samples, const Renderer::Progress& progress);
    /// Turns such pixels into what `take` gives.
    Picture develop(const Image& pixels, std::span<const float> alpha, SampleRange samples);

    /// Files of floats get the values as they are. 8-bit files get the exposure, the tone curve and the labels.
    void write(const std::filesystem::path& path, Image image, const ImageMetadata& metadata = {}) const;

private:
    struct Strip {
        std::unique_ptr<Program> program;
        std::unique_ptr<Renderer> renderer;
        std::unique_ptr<GBuffer> gbuffer;
        std::unique_ptr<Denoiser> denoiser;
    };

    void addStrip(Context& context, Scene scene);
    Picture takeStrip(size_t index, const Progress& progress);
    static Picture finishStrip(Strip& strip, std::span<const float> alpha);
    Image toneMappedStrips(const Image& image) const;

    FrameOptions options_;
    std::vector<Strip> strips_;
    std::vector<std::string> labels_;
};

} // namespace isograd
