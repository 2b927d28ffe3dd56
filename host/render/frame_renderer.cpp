#include "render/frame_renderer.h"

#include "base/cancellation.h"
#include "image/strips.h"
#include "io/load.h"
#include "io/origin.h"
#include "isograd/error.h"

#include <fmt/format.h>

namespace isograd {
namespace {

std::optional<Comparison> chooseComparison(const Scene& scene, const FrameOptions& options) {
    if (options.compare || !scene.compare)
        return options.compare;
    if (options.ignoresCompare || std::ranges::count(scene.overriddenPaths, scene.compare->path) > 0)
        return std::nullopt;
    return scene.compare;
}

} // namespace

void accumulate(RenderStatistics& sum, const RenderStatistics& more) {
    sum.deviceSeconds += more.deviceSeconds;
    sum.badSamples += more.badSamples;
}

FrameRenderer::FrameRenderer(Context& context, Scene scene, const FrameOptions& options) : options_(options) {
    const std::optional<Comparison> comparison = chooseComparison(scene, options);
    if (!comparison) {
        addStrip(context, std::move(scene));
        return;
    }
    // Every value is checked before anything is compiled.
    std::vector<Scene> variants;
    for (const std::string& value : comparison->values) {
        SceneSource source = scene.origin->source;
        source.overrides.push_back({comparison->path, value, comparison->origin});
        const RenderSettings& render = variants.emplace_back(loadScene(context.compiler(), source)).render;
        if (render.width != variants.front().render.width || render.height != variants.front().render.height)
            throw InputError(fmt::format("cannot compare {}: the strips of a picture need one size", comparison->path));
    }
    for (Scene& variant : variants)
        addStrip(context, std::move(variant));
    labels_ = comparison->values;
}

void FrameRenderer::addStrip(Context& context, Scene scene) {
    Strip& strip = strips_.emplace_back();
    const KernelSource kernels = sceneKernels(context, scene);
    std::optional<PreparedIntegrator> integrator;
    if (!options_.aov)
        integrator.emplace(context, scene, kernels, options_.haste);
    strip.program = std::make_unique<Program>(context, std::move(scene), kernels);
    if (integrator)
        integrator->wait();
    if (options_.denoise)
        strip.denoiser = std::make_unique<Denoiser>(*strip.program, *options_.denoise);
    if (options_.aov)
        strip.gbuffer = std::make_unique<GBuffer>(*strip.program);
    else
        strip.renderer = std::make_unique<Renderer>(*strip.program, options_.haste);
}

bool FrameRenderer::hasAlpha() const {
    return !options_.aov &&
           std::ranges::any_of(strips_, [](const Strip& strip) { return strip.program->scene().render.transparent; });
}

void FrameRenderer::setTime(float time) {
    for (Strip& strip : strips_) {
        strip.program->edit().setTime(time);
        strip.program->refresh();
    }
}

Picture FrameRenderer::takeStrip(size_t index, const Progress& progress) {
    Strip& strip = strips_[index];
    if (options_.aov) {
        const double seconds = strip.gbuffer->render(View::of(*strip.program));
        return {strip.gbuffer->download(*options_.aov), 1, {seconds}};
    }
    strip.renderer->render([&](uint32_t samples) { return !progress || progress(index, samples); });
    return finishStrip(strip, strip.renderer->film().downloadAlpha());
}

Picture FrameRenderer::finishStrip(Strip& strip, std::span<const float> alpha) {
    RenderStatistics statistics = strip.renderer->statistics();
    if (strip.denoiser)
        statistics.deviceSeconds += strip.denoiser->run(*strip.renderer);
    return {withAlpha(strip.denoiser ? strip.denoiser->download() : strip.renderer->download(), alpha),
            strip.renderer->samples().count, statistics};
}

Picture FrameRenderer::take(const Progress& progress) {
    Picture whole = takeStrip(0, progress);
    std::vector<Image> images;
    images.push_back(std::move(whole.image));
    for (size_t index = 1; index < strips_.size(); ++index) {
        Picture part = takeStrip(index, progress);
        images.push_back(std::move(part.image));
        whole.samples = std::min(whole.samples, part.samples);
        accumulate(whole.statistics, part.statistics);
    }
    whole.image = images.size() == 1 ? std::move(images.front()) : joinStrips(images);
    return whole;
}

std::string FrameRenderer::whyNotSplittable() const {
    if (options_.aov)
        return "an --aov has only one sample";
    if (!labels_.empty())
        return "a comparison is several scenes; give --no-compare";
    if (scene().render.integrator != Integrator::Path)
        return "the preview's samples depend on their count; give --set render.integrator=path";
    return {};
}

Picture FrameRenderer::takeSamples(SampleRange samples, const Renderer::Progress& progress) {
    Renderer& renderer = *strips_.front().renderer;
    renderer.restart(View::of(*strips_.front().program), samples);
    renderer.finish(progress);
    Image pixels(static_cast<int>(renderer.view().size.x), static_cast<int>(renderer.view().size.y));
    renderer.picture().downloadBytes(std::as_writable_bytes(pixels.pixels()));
    return {std::move(pixels), renderer.samples().count, renderer.statistics(), renderer.film().downloadAlpha()};
}

Picture FrameRenderer::develop(const Image& pixels, std::span<const float> alpha, SampleRange samples) {
    Strip& strip = strips_.front();
    strip.renderer->hold(View::of(*strip.program), samples, pixels);
    return finishStrip(strip, alpha);
}

/// The exposure or the curve may be the very thing that is compared.
Image FrameRenderer::toneMappedStrips(const Image& image) const {
    std::vector<Image> images;
    images.reserve(strips_.size());
    for (const Strip& strip : strips_)
        images.push_back(toneMapped(image, strip.program->scene().render.toneMapping()));
    return joinStrips(images);
}

void FrameRenderer::write(const std::filesystem::path& path, Image image, const ImageMetadata& metadata) const {
    ImageWriteOptions how{.alpha = hasAlpha(), .metadata = metadata};
    if (isDisplayFormat(imageFormatFor(path))) {
        image = options_.aov ? aovCodes(std::move(image), *options_.aov) : toneMappedStrips(unpremultiplied(image));
        how.transfer = options_.aov ? Transfer::Linear : Transfer::Srgb;
        if (!labels_.empty())
            labelStrips(image, labels_);
    }
    writeImage(path, image, how);
}

} // namespace isograd
