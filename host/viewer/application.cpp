#include "viewer/application.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace isograd {
namespace {

/// A compilation that has run this long may never end.
constexpr double kSuspiciousSeconds = 45;
constexpr double kNoticeSeconds = 4;
constexpr double kErrorNoticeSeconds = 12;
/// Enough to judge a fit by, which needs the device more.
constexpr uint32_t kSamplesWhileFitting = 4;

} // namespace

Application::Application(Context& context, const SceneSource& source, const std::string& entryPoint, Report report)
    : fitting(context), context_(context), report_(std::move(report)),
      workspace_(std::make_unique<Workspace>(context, source, false, entryPoint)),
      updater_(std::make_unique<SceneUpdater>(context)), viewport_(context) {}

std::optional<OrbitCamera> Application::eye() const {
    if (updater_->live() == nullptr || showsFit)
        return std::nullopt;
    const Scene& scene = updater_->live()->program().scene();
    return OrbitCamera::of(scene, scene.camera);
}

Integrator Application::integrator() const {
    if (showsFit)
        return Integrator::Path;
    return settings.integrator.value_or(editor() != nullptr ? editor()->scene().render.integrator
                                                            : Integrator::Preview);
}

float Application::duration() const {
    if (workspace_->shader() != nullptr)
        return INFINITY;
    return editor() != nullptr && editor()->scene().animation ? editor()->scene().animation->duration : 0;
}

std::optional<double> Application::busySeconds() const {
    if (workspace_->isReading())
        return workspace_->secondsSinceChange();
    return updater_->isBuilding() ? std::optional(updater_->buildSeconds()) : std::nullopt;
}

std::string Application::problem() const {
    if (busySeconds() > kSuspiciousSeconds)
        return workspace_->file().string() + ": the Slang compiler is taking very long, and some mistakes make it run "
                                             "for ever. Saving a module starts it afresh. Your edits can be saved.";
    // Until a reading has ended, the mirror works with types that may be out of date.
    return workspace_->error().empty() && !workspace_->isReading() ? updater_->error() : workspace_->error();
}

void Application::tell(const std::string& message, bool isError) {
    if (!isError || message != notice())
        report_(isError ? "error: " + message : message);
    notice_ = message;
    isNoticeAnError_ = isError;
    sinceNotice_.restart();
}

std::string Application::notice() const {
    return sinceNotice_.seconds() < (isNoticeAnError_ ? kErrorNoticeSeconds : kNoticeSeconds) ? notice_ : "";
}

void Application::runTasks() {
    for (const Task& task : std::exchange(tasks_, {})) {
        try {
            task();
        } catch (const std::runtime_error& error) {
            tell(error.what(), true);
        }
    }
    if (editor() == nullptr || !selection.isIn(editor()->scene()))
        selection = {};
    showsFit &= editor() != nullptr && editor()->scene().fit;
}

bool Application::poll() {
    // The default stage aims its camera anew at a shape that has changed, and the user's view is to stay.
    if (workspace_->isReading() && workspace_->isStage() && !settings.eye)
        settings.eye = eye();
    const bool hadConflict = workspace_->hasConflict();
    const bool hasNews = workspace_->poll();
    if (workspace_->hasConflict() && !hadConflict)
        report_(workspace_->file().string() + " has changed under unsaved edits");
    const bool hadVerdict = fitting.state().verdict.has_value();
    const bool hasFitNews = fitting.poll();
    if (fitting.state().verdict && !hadVerdict)
        tell(fmt::format("the fit has ended after {} steps", fitting.state().losses.size() - 1));
    return hasFitNews || hasNews || updater_->hasFinishedBuild();
}

void Application::advanceTime() {
    const auto seconds = static_cast<float>(sinceFrame_.seconds());
    sinceFrame_.restart();
    settings.isPlaying &= duration() > 0;
    // A longer pause is a compilation or an idle window, and not a frame.
    if (settings.isPlaying && seconds < 1)
        settings.time = std::fmod(settings.time + seconds, duration());
}

uint32_t Application::extrasWanted() const {
    uint32_t extras = showsFit ? 0U : kGBuffer;
    if (settings.denoises && integrator() == Integrator::Path)
        extras |= kDenoiser;
    if (settings.channel == ViewChannel::Slice)
        extras |= kSlice;
    if (isDropWanted_)
        extras |= kGround;
    return extras;
}

bool Application::draw(Frame frame) {
    aspect_ = static_cast<float>(frame.size.x) / static_cast<float>(frame.size.y);
    ShaderRunner* shader = workspace_->shader();
    if (shader != nullptr && drawnGeneration_ == 0)
        settings.isPlaying = true;
    advanceTime();
    const bool isReloaded = std::exchange(drawnGeneration_, workspace_->generation()) != workspace_->generation();

    bool hasChanged = false;
    if (shader != nullptr) {
        if (std::exchange(drawnTime_, settings.time) != settings.time || isReloaded)
            ++version_;
        frame.version = version_;
        hasChanged = viewport_.draw(*shader, settings, frame);
    } else if (editor() != nullptr) {
        hasChanged = drawScene(frame);
    }
    if (isScreenshotWanted_ && hasPicture() && (viewport_.isSharp() || settings.isPlaying))
        writeScreenshot();
    reportNews(shader != nullptr || updater_->isCurrent());
    return hasChanged || settings.isPlaying || (hasPicture() && !viewport_.isSharp());
}

bool Application::drawScene(Frame frame) {
    ViewSettings shown = settings;
    shown.integrator = integrator();
    shown.aspect = showsFit || workspace_->isStage() ? 0 : aspect_;
    if (showsFit) {
        shown.eye.reset();
        shown.comparison = Comparison{};
        shown.channel = ViewChannel::Color;
        shown.time = 0;
    }
    updater_->update(*editor(), workspace_->assetGeneration(), shown, extrasWanted(), fitting.overlay());
    const LiveScene* live = updater_->live();
    if (live == nullptr)
        return false;

    const std::optional<size_t> selected = selection.isObject() ? live->objectIndex(selection.name) : std::nullopt;
    frame.version = version_ + updater_->version();
    if (!showsFit && (!isScreenshotWanted_ || settings.channel == ViewChannel::Slice))
        frame.selectedObject = selected;
    if (fitting.isWorking())
        frame.mostSamples = kSamplesWhileFitting;
    // A software device and the compiler share the processor, and a slow sample would put off the reading of a file.
    if ((workspace_->isChanging() || (busySeconds() && !updater_->isCurrent())) && context_.device().info().isSoftware)
        frame.mostSamples = 1;
    const bool hasChanged = viewport_.draw(*live, shown, frame);

    if (pickedPoint_ && live->has(kGBuffer)) {
        const std::optional<size_t> object = viewport_.objectAt(*live, *std::exchange(pickedPoint_, std::nullopt));
        select(object ? Item{"objects", live->program().scene().objects[*object].name} : Item{});
        return true;
    }
    isDropWanted_ &= selection.isObject() && updater_->error().empty();
    if (isDropWanted_ && selected && updater_->isCurrent() && live->has(kGround)) {
        isDropWanted_ = false;
        later([this, selected] { drop(*selected); });
        runTasks();
        return true;
    }
    return hasChanged;
}

void Application::reportNews(bool isShown) {
    if (const std::string now = problem(); std::exchange(reportedProblem_, now) != now && !now.empty())
        report_("error: " + now);
    if (isShown && reportedGeneration_ != workspace_->generation()) {
        tell(fmt::format("{} {} in {:.2f} s", reportedGeneration_ == 0 ? "loaded" : "reloaded",
                         workspace_->file().filename().string(), workspace_->secondsSinceChange()));
        reportedGeneration_ = workspace_->generation();
    }
}

} // namespace isograd
