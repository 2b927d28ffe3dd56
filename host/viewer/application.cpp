#include "viewer/application.h"

#include "viewer/model/helpers.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace isograd {
namespace {

constexpr double kNoticeSeconds = 4;
constexpr double kErrorNoticeSeconds = 12;
/// Enough to judge a fit by, which needs the device more.
constexpr uint32_t kSamplesWhileFitting = 4;

} // namespace

Application::Application(const Engine& engine, const SceneSource& source, const std::string& entryPoint, Report report)
    : fitting(engine), engine_(engine), report_(std::move(report)), view_(engine, source, {.entryPoint = entryPoint}) {
    // On a processor, the filter takes as long as many samples.
    settings.denoises = !engine.device().isSoftware;
}

std::optional<OrbitCamera> Application::eye() const {
    const std::optional<CameraPose> pose = showsFit ? std::nullopt : view_.eye();
    return pose ? std::optional(OrbitCamera::of(*pose)) : std::nullopt;
}

Integrator Application::integrator() const {
    if (showsFit)
        return Integrator::Path;
    return settings.integrator.value_or(editor() != nullptr ? editor()->outline().integrator : Integrator::Preview);
}

float Application::duration() const {
    if (editor() != nullptr)
        return editor()->outline().duration;
    return files().isShader ? INFINITY : 0;
}

void Application::tell(const std::string& message, bool isError) {
    if (!isError || message != notice())
        report_(isError ? "error: " + message : message);
    notice_ = message;
    isNoticeAnError_ = isError;
    noticedAt_ = clockSeconds();
}

std::string Application::notice() const {
    return clockSeconds() - noticedAt_ < (isNoticeAnError_ ? kErrorNoticeSeconds : kNoticeSeconds) ? notice_ : "";
}

void Application::runTasks() {
    for (const Task& task : std::exchange(tasks_, {})) {
        try {
            task();
        } catch (const std::runtime_error& error) {
            tell(error.what(), true);
        }
    }
    if (editor() == nullptr || !editor()->contains(selection))
        selection = {};
    showsFit &= editor() != nullptr && editor()->outline().hasFit;
}

bool Application::poll() {
    const FileStatus before = files();
    // The default stage aims its camera anew at a shape that has changed, and the user's view is to stay.
    if (before.isReading && before.isStage && !settings.eye)
        settings.eye = view_.eye();
    const bool hasNews = view_.poll();
    const FileStatus after = files();
    if (after.hasConflict && !before.hasConflict)
        report_(after.file.string() + " has changed under unsaved edits");
    isPlaying |= after.isShader && !before.isShader;

    const bool hadVerdict = fitting.status().verdict.has_value();
    const bool hasFitNews = fitting.poll();
    if (fitting.status().verdict && !hadVerdict)
        tell(fmt::format("the fit has ended after {} steps", fitting.status().losses.size() - 1));
    return hasFitNews || hasNews;
}

void Application::advanceTime() {
    const double before = std::exchange(drawnAt_, clockSeconds());
    const auto seconds = static_cast<float>(drawnAt_ - before);
    isPlaying &= duration() > 0;
    // A longer pause is a compilation or an idle window, and not a frame.
    if (isPlaying && seconds < 1)
        settings.time = std::fmod(settings.time + seconds, duration());
}

bool Application::draw(ViewFrame frame) {
    aspect_ = static_cast<float>(frame.size[0]) / static_cast<float>(frame.size[1]);
    advanceTime();
    settings.overlay = fitting.overlay();
    settings.tensors = fitting.status().tensors;
    if (showsFit)
        frame.fitView = shownView;
    if (selection.isObject() && (!isScreenshotWanted_ || settings.channel == ViewChannel::Slice))
        frame.selectedObject = selection.name;
    if (fitting.isWorking())
        frame.mostSamples = kSamplesWhileFitting;
    frame.needsClearance = isDropWanted_;

    const bool wantsMore = view_.draw(settings, frame);
    const bool hasAnswered = answerRequests();
    if (const PictureStatus picture = view_.picture();
        isScreenshotWanted_ && picture.exists && (picture.isSharp || isPlaying))
        writeScreenshot();
    reportNews();
    return wantsMore || hasAnswered || isPlaying;
}

bool Application::answerRequests() {
    if (const std::optional<SceneItem> item =
            pickedPoint_ ? view_.itemAt(pickedPoint_->x, pickedPoint_->y) : std::nullopt) {
        select(*item);
        return true;
    }
    isDropWanted_ &= selection.isObject() && view_.problem().empty();
    if (!isDropWanted_)
        return false;
    later([this] { dropIfReady(); });
    runTasks();
    return !isDropWanted_;
}

void Application::reportNews() {
    if (const std::string now = view_.problem(); std::exchange(reportedProblem_, now) != now && !now.empty())
        report_("error: " + now);
    if (const FileStatus status = files(); view_.picture().isCurrent && reportedGeneration_ != status.generation) {
        tell(fmt::format("{} {} in {:.2f} s", reportedGeneration_ == 0 ? "loaded" : "reloaded",
                         status.file.filename().string(), status.secondsSinceChange));
        reportedGeneration_ = status.generation;
    }
}

} // namespace isograd
