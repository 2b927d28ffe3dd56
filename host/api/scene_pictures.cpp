// A LoadedScene's pictures and their derivatives.

#include "api/scene_state.h"
#include "diff/differences.h"
#include "io/render_keys.h"

#include <fmt/core.h>

#include <utility>

namespace isograd {
namespace {

/// Gives a program the settings of one call. No kernel depends on them, and no table.
class ScopedSampling {
public:
    ScopedSampling(Program& program, const Sampling& sampling) : render_(program.edit().render), own_(render_) {
        RenderSettings wanted = own_;
        wanted.integrator = sampling.integrator.value_or(own_.integrator);
        if (wanted.integrator == Integrator::Path && own_.integrator != Integrator::Path && own_.samples == 1)
            wanted.samples = kDefaultPathSamples;
        if (sampling.samples)
            setRenderKey(wanted, "render.samples", {static_cast<double>(*sampling.samples)});
        if (sampling.seed)
            setRenderKey(wanted, "render.seed", {static_cast<double>(*sampling.seed)});
        if (sampling.size)
            setRenderKey(wanted, "render.size", {sampling.size->begin(), sampling.size->end()});
        render_ = wanted;
    }
    ScopedSampling(const ScopedSampling&) = delete;
    ScopedSampling& operator=(const ScopedSampling&) = delete;
    ~ScopedSampling() { render_ = own_; }

private:
    RenderSettings& render_;
    RenderSettings own_;
};

GradientRequest requestFor(const Program& program) {
    if (program.scene().render.integrator != Integrator::Path)
        throw InputError("derivatives are those of the path tracer's picture; set render.integrator to 'path'");
    return {View::of(program), {0, program.scene().render.samples}};
}

uint32_t bitsOf(DerivativeTerm term) {
    constexpr std::array kBits{kAllTerms, kInteriorTerm, kSilhouetteTerm, kShadowTerm};
    return kBits.at(static_cast<size_t>(term));
}

Image byDifferences(Program& program, const Value& value, std::optional<double> step, const Monitor& monitor) {
    if (step && !(*step > 0 && *step < 1e30))
        throw InputError(fmt::format("the step of differences must be positive and finite, not {}", *step));
    const GradientRequest request = requestFor(program);
    return differenceImage(program, value, step ? static_cast<float>(*step) : differenceStepFor(program, value),
                           request.view, request.samples, [&](double done) {
                               monitor.report({"Differentiating", done});
                               throwIfCancelled();
                           });
}

} // namespace

template <typename Pass>
auto LoadedScene::State::differentiate(const std::vector<Parameter>& parameters,
                                       const std::vector<TrackedTensor>& tensors, const Monitor& monitor, Pass pass) {
    // While the old one lives, a new one shares its pipelines.
    std::unique_ptr<Differentiator> old;
    if (tools.tracked != std::pair(parameters, tensors))
        old = std::exchange(tools.differentiator, std::make_unique<Differentiator>(*program, parameters, tensors));
    // One that has been interrupted is not used again.
    tools.tracked.reset();
    Differentiator& differentiator = *tools.differentiator;
    differentiator.resetStatistics();
    differentiator.setProgress([&monitor](double done) {
        monitor.report({"Differentiating", done});
        throwIfCancelled();
    });
    auto result = pass(differentiator);
    tools.tracked.emplace(parameters, tensors);
    warnings = gradientWarnings(differentiator);
    statistics = differentiator.statistics();
    return result;
}

Pixels LoadedScene::render(const RenderOptions& options, const Monitor& monitor) {
    return guarded(monitor, [&] {
        if (options.aov && options.denoise)
            throw InputError("an AOV has no noise, so it cannot be denoised");
        Program& program = state_->upToDate();
        const ScopedSampling sampling(program, options.sampling);
        SceneTools& tools = state_->tools;
        state_->warnings.clear();
        if (options.aov) {
            GBuffer& gbuffer = madeOnce(tools.gbuffer, program);
            state_->statistics = {gbuffer.render(View::of(program))};
            return toPixels(gbuffer.download(*options.aov));
        }

        if (tools.integrator)
            tools.integrator->wait();
        Renderer& renderer = madeOnce(tools.renderer, program);
        Denoiser* denoiser =
            options.denoise ? &madeOnce(tools.denoisers[*options.denoise], program, *options.denoise) : nullptr;
        const uint32_t wanted = program.scene().render.samples;
        renderer.render([&](uint32_t samples) {
            monitor.report({"Rendering", 1.0 * samples / wanted, fmt::format("{} of {} samples", samples, wanted)});
            return !monitor.stop.stop_requested();
        });
        state_->statistics = renderer.statistics();
        state_->warnings = renderWarnings(renderer.statistics());
        if (const uint32_t taken = renderer.samples().count; taken < wanted)
            state_->warnings.push_back(fmt::format("stopped at {} of {} samples", taken, wanted));
        if (denoiser != nullptr)
            state_->statistics.deviceSeconds += denoiser->run(renderer);
        return toPixels(denoiser != nullptr ? denoiser->download() : renderer.download(),
                        renderer.film().downloadAlpha());
    });
}

ToneMapping LoadedScene::toneMapping() const {
    return state_->scene().render.toneMapping();
}

Pixels LoadedScene::toneMapped(const Pixels& picture) const {
    return guarded([&] {
        Image image = isograd::toneMapped(unpremultiplied(toImage(picture)), toneMapping());
        for (glm::vec4& pixel : image.pixels())
            pixel *= pixel.a;
        return toPixels(image, picture.alpha);
    });
}

Pixels LoadedScene::derivative(const std::string& path, const DerivativeOptions& options, const Monitor& monitor) {
    return guarded(monitor, [&] {
        if (options.byDifferences && options.term != DerivativeTerm::All)
            throw InputError("differences cannot tell the terms of a derivative apart");
        Program& program = state_->upToDate();
        const ScopedSampling sampling(program, options.sampling);
        const Value value = program.scene().find(path);
        const std::vector<Parameter> parameters = parametersOf(program.scene(), {value});
        if (options.byDifferences) {
            state_->warnings.clear();
            state_->statistics = {};
            return toPixels(byDifferences(program, value, options.step, monitor));
        }
        GradientRequest request = requestFor(program);
        request.terms = bitsOf(options.term);
        return state_->differentiate(
            parameters, tensorsOf(program.scene(), {value}), monitor,
            [&](Differentiator& differentiator) { return toPixels(differentiator.forward(request).derivative); });
    });
}

Gradient LoadedScene::gradient(const std::vector<std::string>& paths, const Pixels& weights, const Sampling& sampling,
                               const Monitor& monitor) {
    return guarded(monitor, [&] {
        Program& program = state_->upToDate();
        const ScopedSampling scoped(program, sampling);
        const Image image = toImage(weights);
        const glm::ivec2 size = View::of(program).size;
        if (size != glm::ivec2(weights.width, weights.height))
            throw InputError(fmt::format("the weights have {}x{} pixels, and the picture {}x{}", weights.width,
                                         weights.height, size.x, size.y));
        requireFinite(weights.values, "weights");
        const GradientLayout layout(program.scene(), paths);
        if (layout.parameters().empty() && layout.tensors().empty())
            return layout.byPath({}, program.tensors());
        const GradientRequest request = requestFor(program);
        const auto pass = [&](Differentiator& differentiator) { return differentiator.reverse(request, image); };
        return layout.byPath(state_->differentiate(layout.parameters(), layout.tensors(), monitor, pass),
                             program.tensors());
    });
}

std::vector<std::string> LoadedScene::warnings() const {
    return state_->warnings;
}

RenderStatistics LoadedScene::statistics() const {
    return state_->statistics;
}

} // namespace isograd
