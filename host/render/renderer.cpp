#include "render/renderer.h"

#include "base/cancellation.h"
#include "base/stopwatch.h"
#include "program/needs.h"
#include "render/path_tracer.h"

namespace isograd {
namespace {

std::unique_ptr<IIntegrator> makeIntegrator(const Program& program, Haste haste) {
    if (program.scene().render.integrator == Integrator::Path)
        return std::make_unique<PathTracer>(program);
    return makePreviewer(program, haste);
}

std::pair<Integrator, Scheduler> kindOf(const Program& program) {
    return {program.scene().render.integrator, program.scene().render.scheduler};
}

} // namespace

PreparedIntegrator::PreparedIntegrator(Context& context, const Scene& scene, const KernelSource& source, Haste haste)
    : makersRelay_(cancellationToken(), [this] { stop_.request_stop(); }) {
    const bool isPath = scene.render.integrator == Integrator::Path;
    const uint32_t needs = findNeeds(scene) | (isPath ? 0 : kUsualNeeds);
    for (const CompileRequest& request : isPath ? kernelsOf(chooseScheduler(scene, context.device().info()))
                                                : previewKernels(scene, context.device().info(), haste))
        kernels_.push_back(
            std::async(std::launch::async, [&context, request, needs, source, token = stop_.get_token()] {
                const CancellationScope scope(token);
                CompiledKernel compiled = source(request);
                compiled.spirv = leanCode(compiled.spirv, needs, context.device().info());
                return Kernel(context, std::move(compiled));
            }));
}

void PreparedIntegrator::wait() {
    const std::stop_callback relay(cancellationToken(), [this] { stop_.request_stop(); });
    for (const std::future<Kernel>& kernel : kernels_)
        kernel.wait();
}

Renderer::Renderer(const Program& program, Haste haste)
    : program_(program), haste_(haste), kind_(kindOf(program)), integrator_(makeIntegrator(program, haste)) {}

void Renderer::restart(const View& view, SampleRange samples) {
    checkImageSize(view.size.x, view.size.y);
    if (kind_ != kindOf(program_)) {
        integrator_ = makeIntegrator(program_, haste_);
        kind_ = kindOf(program_);
        pixelSamplesPerRound_ = {1, 0.5};
    }
    film_.reset(program_.context().device(), view.pixels(), program_.scene().render.transparent);
    view_ = view;
    wanted_ = samples;
    done_ = {samples.first, 0};
    statistics_ = {};
    integrator_->restart(view, samples.end());
}

void Renderer::addSamples(uint32_t count) {
    integrator_->add({done_.end(), count}, film_, statistics_);
    done_.count += count;
}

void Renderer::finish(const Progress& progress) {
    const auto pixels = static_cast<double>(view_.pixels());
    while (done_.count < wanted_.count) {
        const double missing = wanted_.count - done_.count;
        const auto count = static_cast<uint32_t>(std::clamp(pixelSamplesPerRound_.amount() / pixels, 1.0, missing));
        const Stopwatch stopwatch;
        addSamples(count);
        pixelSamplesPerRound_.record(pixels * count, stopwatch.seconds());
        if (progress && !progress(done_.count))
            break;
    }
}

void Renderer::hold(const View& view, SampleRange samples, const Image& pixels) {
    restart(view, samples);
    film_.picture.upload(pixels.pixels());
    done_ = samples;
}

void Renderer::render(const Progress& progress) {
    restart(View::of(program_), {0, program_.scene().render.samples});
    finish(progress);
}

Image Renderer::download() const {
    return downloadImage(film_.picture, view_.size);
}

std::vector<std::string> renderWarnings(const RenderStatistics& statistics) {
    const std::string dropped = "dropped " + std::to_string(statistics.badSamples) + " samples";
    if (statistics.badSamples > 0)
        return {dropped + " that were not finite. `isograd check` finds shapes that cause this."};
    return {};
}

Image downloadImage(const Buffer& pixels, glm::uvec2 size) {
    Image image(static_cast<int>(size.x), static_cast<int>(size.y));
    pixels.downloadBytes(std::as_writable_bytes(image.pixels()));
    for (glm::vec4& pixel : image.pixels())
        pixel.a = 1;
    return image;
}

} // namespace isograd
