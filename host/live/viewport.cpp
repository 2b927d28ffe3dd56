#include "live/viewport.h"

#include "base/vectors.h"
#include "live/camera_pose.h"

#include <glm/geometric.hpp>

#include <array>
#include <cmath>
#include <utility>

namespace isograd {
namespace {

/// What rendering may take of a frame while things move, and at most while they do not.
constexpr double kMovingSeconds = 0.04;
constexpr double kStillSeconds = 0.5;
/// How long nothing must have changed for the picture to sharpen, with the mouse button up and down.
constexpr double kRestSeconds = 0.12;
constexpr double kHeldRestSeconds = 0.6;
/// Few sizes, since each change of size allocates buffers.
constexpr std::array kDivisors = {1.0F, 1.5F, 2.0F, 3.0F, 4.0F, 6.0F, 8.0F};

uint32_t samplesWanted(const Scene& scene, const ViewSettings& settings, const Frame& frame) {
    if (scene.render.integrator == Integrator::Path)
        return frame.mostSamples;
    return std::max(scene.render.samples, settings.samplesPerFrame);
}

} // namespace

bool Viewport::restarts(const Frame& frame) {
    const double pixels = static_cast<double>(frame.size.x) * frame.size.y;
    if (frame.version != frame_.version || frame.size != frame_.size || frame.fitView != frame_.fitView) {
        const double needed = std::sqrt(pixels * sampleSeconds_ / kMovingSeconds);
        // Staying at a size that nearly fits keeps the picture from flickering between two.
        if (needed > 1.2 * divisor_ || needed < 0.6 * divisor_)
            divisor_ = *std::lower_bound(kDivisors.begin(), kDivisors.end() - 1, needed);
        sinceChange_.restart();
    } else if (divisor_ > 1 && sinceChange_.seconds() > (frame.isDragging ? kHeldRestSeconds : kRestSeconds)) {
        divisor_ = 1;
    } else {
        return false;
    }
    // The display binds whole pictures.
    const double mostPixels = 0.99 * std::min<double>(device_.info().maxStorageBufferRange / 16.0, kMaxImagePixels);
    const auto shrink = static_cast<float>(std::max<double>(divisor_, std::sqrt(pixels / mostPixels)));
    view_.size = glm::max(glm::uvec2(glm::round(glm::vec2(frame.size) / shrink)), 1U);
    statistics_ = {.size = view_.size};
    hasGBuffer_ = hasSlice_ = false;
    denoisedSamples_ = 0;
    return true;
}

bool Viewport::restyles(const ViewSettings& settings, const Frame& frame) {
    hasSlice_ &= settings.slice == settings_.slice && frame.selectedObject == frame_.selectedObject;
    const bool isSame = settings.channel == settings_.channel && settings.slice == settings_.slice &&
                        settings.exposure == settings_.exposure && settings.denoises == settings_.denoises &&
                        settings.isEncoded == settings_.isEncoded && frame.selectedObject == frame_.selectedObject;
    settings_ = settings;
    frame_ = frame;
    return !isSame;
}

void Viewport::recordCost(double seconds, uint32_t samples) {
    sampleSeconds_ = seconds / (static_cast<double>(view_.pixels()) * samples);
}

double Viewport::addSamples(const LiveScene& live, const ViewSettings& settings, const Frame& frame, uint32_t wanted) {
    const double affordable = (frame.isDragging || frame.isUserBusy ? kMovingSeconds : kStillSeconds) /
                              (sampleSeconds_ * static_cast<double>(view_.pixels()));
    const double most = std::min(settings.samplesPerFrame, wanted - statistics_.samples);
    statistics_.newSamples = static_cast<uint32_t>(std::clamp(affordable, 1.0, most));
    statistics_.samples += statistics_.newSamples;
    statistics_.badSamples = 0;
    double seconds = 0;
    for (const LiveScene::Strip& strip : live.strips()) {
        const double before = strip.renderer->statistics().deviceSeconds;
        strip.renderer->addSamples(statistics_.newSamples);
        seconds += strip.renderer->statistics().deviceSeconds - before;
        statistics_.badSamples += strip.renderer->statistics().badSamples;
    }
    return seconds;
}

double Viewport::renderGBuffer(const LiveScene& live) {
    double seconds = 0;
    if (!std::exchange(hasGBuffer_, true))
        for (const LiveScene::Strip& strip : live.strips())
            seconds += strip.gbuffer->render(strip.renderer->view());
    return seconds;
}

bool Viewport::draw(const LiveScene& live, const ViewSettings& settings, const Frame& frame) {
    const uint32_t wanted = samplesWanted(live.program().scene(), settings, frame);
    // The preview filters for the number of samples that are to come.
    if (settings.samplesPerFrame != settings_.samplesPerFrame &&
        live.program().scene().render.integrator == Integrator::Preview)
        frame_.version = frame.version - 1;
    const bool isFresh = restarts(frame);
    const bool isRestyled = restyles(settings, frame);
    for (size_t i = 0; isFresh && i < live.strips().size(); ++i) {
        const LiveScene::Strip& strip = live.strips()[i];
        const std::optional<FitSettings>& fit = strip.scene.fit;
        View view = View::of(*strip.program);
        view.size = view_.size;
        if (frame.fitView && fit && *frame.fitView < fit->views.size())
            view.cameraQuad = fit->views[*frame.fitView].camera.quad;
        // The same samples again would add nothing to the history.
        view.seed += settings.denoises ? ++restartCount_ : 0;
        strip.renderer->restart(view, {0, wanted});
    }

    const bool isReady = live.has(showsGBuffer(settings.channel)           ? kGBuffer
                                  : settings.channel == ViewChannel::Slice ? kSlice
                                                                           : 0U);
    const ViewChannel channel = isReady ? settings.channel : ViewChannel::Color;
    const bool yields = frame.isUserBusy && sampleSeconds_ * static_cast<double>(view_.pixels()) > 2 * kMovingSeconds;
    const uint32_t limit = isSharp() && !yields ? std::min(wanted, frame.mostSamples) : 1;
    const bool samples = !showsGBuffer(channel) && statistics_.samples < limit;
    if (!samples && !isFresh && !isRestyled)
        return false;

    const Stopwatch stopwatch;
    double seconds = samples ? addSamples(live, settings, frame, limit) : 0;
    const bool denoises = settings.denoises && live.has(kDenoiser | kGBuffer) && !showsGBuffer(channel);
    if (live.has(kGBuffer) && (showsGBuffer(channel) || frame.selectedObject || denoises))
        seconds += renderGBuffer(live);
    const bool isFiltered = denoises && statistics_.samples < Denoiser::kUnfilteredSamples;
    // The filter costs several samples, and the picture changes less and less.
    const bool denoisesAgain = isFiltered && statistics_.samples > denoisedSamples_ + denoisedSamples_ / 4;

    std::vector<DisplayStrip> shown;
    for (const LiveScene::Strip& strip : live.strips()) {
        const Scene& scene = strip.program->scene();
        if (denoisesAgain && denoisedSamples_ == 0) {
            seconds += strip.history->advance(*strip.gbuffer, view_.size);
            seconds += strip.denoiser->run(*strip.renderer);
        } else if (denoisesAgain) {
            seconds += strip.denoiser->update(*strip.renderer);
        }
        DisplayStrip& out = shown.emplace_back();
        out.picture = isFiltered ? &strip.denoiser->picture() : &strip.renderer->picture();
        out.emptySamples = scene.render.transparent ? &strip.renderer->film().emptySamples : nullptr;
        out.channel = channel;
        out.tone = scene.render.toneMapping();
        out.tone.exposure += settings.exposure;
        const std::optional<CameraPose> eye = cameraPoseOf(scene);
        out.middleDepth =
            eye ? glm::distance(toVec3(eye->position), toVec3(eye->target)) : 4 * strip.program->typicalSize();
        if (hasGBuffer_) {
            out.gbuffer = strip.gbuffer.get();
            out.outlinedObject = channel != ViewChannel::Slice ? frame.selectedObject : std::nullopt;
        }
        if (channel == ViewChannel::Slice) {
            const bool isThere = frame.selectedObject < std::optional(scene.objects.size());
            if (!hasSlice_)
                seconds += strip.slice->render(strip.renderer->view(), settings.slice,
                                               isThere ? frame.selectedObject : std::nullopt);
            out.distances = &strip.slice->distances();
            out.contourSpacing = strip.slice->contourSpacing();
        }
    }
    hasSlice_ |= channel == ViewChannel::Slice;
    if (denoisesAgain)
        denoisedSamples_ = statistics_.samples;
    seconds += display_.paint(view_.size, shown);
    if (samples || isFresh)
        statistics_.deviceSeconds = seconds;
    if (isFresh)
        recordCost(stopwatch.seconds(), std::max(statistics_.newSamples, 1U));
    if (isFresh && !isSharp())
        sinceChange_.restart();
    return true;
}

bool Viewport::draw(ShaderRunner& shader, const ViewSettings& settings, const Frame& frame) {
    const bool isFresh = restarts(frame);
    if (!restyles(settings, frame) && !isFresh)
        return false;
    if (isFresh) {
        const Stopwatch stopwatch;
        if (!shaderPixels_ || shaderPixels_.size() != view_.pixels() * sizeof(glm::vec4))
            shaderPixels_ = Buffer(device_, view_.pixels() * sizeof(glm::vec4), "the picture");
        statistics_.deviceSeconds = shader.run(view_.size, settings.time);
        statistics_.samples = statistics_.newSamples = 1;
        device_.submit([&](Commands& commands) { commands.copy(shader.picture(), shaderPixels_); });
        recordCost(stopwatch.seconds(), 1);
    }
    display_.paint(view_.size, {{.picture = &shaderPixels_,
                                 .tone = {.exposure = settings.exposure},
                                 .isBottomUp = true,
                                 .isEncoded = settings.isEncoded}});
    return true;
}

std::optional<size_t> Viewport::objectAt(const LiveScene& live, glm::vec2 point) {
    renderGBuffer(live);
    const glm::uvec2 pixel = glm::min(glm::uvec2(glm::max(point, 0.0F) * glm::vec2(view_.size)), view_.size - 1U);
    const size_t index = size_t{pixel.y} * view_.size.x + pixel.x;
    const GBuffer& gbuffer = *live.strips()[pixel.x * live.strips().size() / view_.size.x].gbuffer;
    const float object = gbuffer.albedoAndObject().download<glm::vec4>(1, index * sizeof(glm::vec4))[0].w;
    return object > 0 ? std::optional(static_cast<size_t>(object) - 1) : std::nullopt;
}

} // namespace isograd
