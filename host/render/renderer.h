#pragma once

#include "gpu/pacer.h"
#include "image/image.h"
#include "program/program.h"
#include "render/previewer.h"

#include <future>

namespace isograd {

/// Makes a picture of a program with the integrator that its scene names. The picture stays on the device.
///
///     Renderer renderer(program);
///     renderer.render();
///     Image picture = renderer.download();
class Renderer {
public:
    /// Told the number of samples so far, a few times a second. Returning false stops the render there.
    using Progress = std::function<bool(uint32_t samples)>;

    explicit Renderer(const Program& program, Haste haste = Haste::FirstPicture);

    /// Starts afresh with a picture that is to hold these samples. Call it after any change to the program.
    void restart(const View& view, SampleRange samples);

    /// Adds the next samples to every pixel.
    void addSamples(uint32_t count);

    /// Adds the samples that are still missing.
    void finish(const Progress& progress = {});

    /// Holds these pixels, laid out as in `picture`, as if it had rendered them. Restart before adding samples.
    void hold(const View& view, SampleRange samples, const Image& pixels);

    /// Starts afresh with the scene's own view and samples, and finishes.
    void render(const Progress& progress = {});

    const View& view() const { return view_; }
    /// The samples that every pixel has had since the restart.
    SampleRange samples() const { return done_; }
    const RenderStatistics& statistics() const { return statistics_; }

    /// A float4 for each pixel, row 0 first: the mean radiance, and the number of samples in it.
    const Buffer& picture() const { return film_.picture; }
    const Film& film() const { return film_; }

    /// The picture, with an alpha of 1.
    Image download() const;

private:
    const Program& program_;
    Haste haste_;
    /// The settings that the integrator was made for.
    std::pair<Integrator, Scheduler> kind_;
    std::unique_ptr<IIntegrator> integrator_;
    View view_;
    SampleRange wanted_;
    SampleRange done_;
    RenderStatistics statistics_;
    Film film_;
    /// Threads idle at the end of a round, so rounds are as long as a progress bar and Ctrl-C can bear.
    Pacer pixelSamplesPerRound_{1, 0.5};
};

/// Sentences about the samples that were dropped.
std::vector<std::string> renderWarnings(const RenderStatistics& statistics);

/// Makes, on other threads, the kernels that a Renderer of the scene will ask for. One that is made after `wait`, while
/// this lives, shares their pipelines unless solids turn out to touch. Its end stops a compiler that is still at work.
class PreparedIntegrator {
public:
    PreparedIntegrator(Context& context, const Scene& scene, const KernelSource& source,
                       Haste haste = Haste::FirstPicture);
    PreparedIntegrator(const PreparedIntegrator&) = delete;
    PreparedIntegrator& operator=(const PreparedIntegrator&) = delete;
    ~PreparedIntegrator() { stop_.request_stop(); }

    /// Returns early if the calling thread is cancelled. An error is left for the Renderer to meet.
    void wait();

private:
    std::stop_source stop_;
    /// The thread that made it may be waiting for the same compilation.
    std::stop_callback<std::function<void()>> makersRelay_;
    std::vector<std::future<Kernel>> kernels_;
};

/// Reads a buffer of float4 pixels, and sets their alpha to 1.
Image downloadImage(const Buffer& pixels, glm::uvec2 size);

} // namespace isograd
