#include "viewer/desk.h"

#include "image/image_file.h"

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

namespace fs = std::filesystem;

/// The first place to the right of `start` where a cube of this size touches no object.
glm::vec3 freePlace(const Program& program, glm::vec3 start, glm::vec3 right, float size) {
    const auto isTaken = [&](glm::vec3 place) {
        return std::ranges::any_of(program.objects(), [&](const PlacedObject& object) {
            const Aabb box = object.worldBox.grown(size / 2);
            // What is much larger is a floor or a room.
            return object.worldBox.isBounded() && largest(object.worldBox.size()) < 4 * size &&
                   glm::clamp(place, box.low, box.high) == place;
        });
    };
    constexpr int kTries = 8;
    for (int i = 0; i < kTries; ++i)
        if (const glm::vec3 place = start + 0.6F * size * static_cast<float>(i) * right; !isTaken(place))
            return place;
    return start;
}

glm::vec3 tidyPoint(glm::vec3 point, float step) {
    return {tidy(point.x, step), tidy(point.y, step), tidy(point.z, step)};
}

} // namespace

Desk::Desk(Context& context, const SceneSource& source, const std::string& entryPoint, Report report)
    : fitting(context), context_(context), report_(std::move(report)),
      workspace_(std::make_unique<Workspace>(context, source, false, entryPoint)),
      mirror_(std::make_unique<Mirror>(context)), viewport_(context) {}

std::optional<Eye> Desk::eye() const {
    if (mirror_->live() == nullptr || showsFit)
        return std::nullopt;
    const Scene& scene = mirror_->live()->program().scene();
    return Eye::of(scene, scene.camera);
}

Integrator Desk::integrator() const {
    if (showsFit)
        return Integrator::Path;
    return look.integrator.value_or(editor() != nullptr ? editor()->scene().render.integrator : Integrator::Preview);
}

float Desk::duration() const {
    if (workspace_->shader() != nullptr)
        return INFINITY;
    return editor() != nullptr && editor()->scene().animation ? editor()->scene().animation->duration : 0;
}

std::optional<double> Desk::busySeconds() const {
    if (workspace_->isReading())
        return workspace_->secondsSinceChange();
    return mirror_->isBuilding() ? std::optional(mirror_->buildSeconds()) : std::nullopt;
}

std::string Desk::problem() const {
    if (busySeconds() > kSuspiciousSeconds)
        return workspace_->file().string() + ": the Slang compiler is taking very long, and some mistakes make it run "
                                             "for ever. Saving a module starts it afresh. Your edits can be saved.";
    // Until a reading has ended, the mirror works with types that may be out of date.
    return workspace_->error().empty() && !workspace_->isReading() ? mirror_->error() : workspace_->error();
}

void Desk::tell(const std::string& message, bool isError) {
    if (!isError || message != notice())
        report_(isError ? "error: " + message : message);
    notice_ = message;
    isNoticeAnError_ = isError;
    sinceNotice_.restart();
}

std::string Desk::notice() const {
    return sinceNotice_.seconds() < (isNoticeAnError_ ? kErrorNoticeSeconds : kNoticeSeconds) ? notice_ : "";
}

void Desk::runTasks() {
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

bool Desk::poll() {
    // The default stage aims its camera anew at a shape that has changed, and the user's view is to stay.
    if (workspace_->isReading() && workspace_->isStage() && !look.eye)
        look.eye = eye();
    const bool hadConflict = workspace_->hasConflict();
    const bool hasNews = workspace_->poll();
    if (workspace_->hasConflict() && !hadConflict)
        report_(workspace_->file().string() + " has changed under unsaved edits");
    const bool hadVerdict = fitting.state().verdict.has_value();
    const bool hasFitNews = fitting.poll();
    if (fitting.state().verdict && !hadVerdict)
        tell(fmt::format("the fit has ended after {} steps", fitting.state().losses.size() - 1));
    return hasFitNews || hasNews || mirror_->hasFinishedBuild();
}

void Desk::advanceTime() {
    const auto seconds = static_cast<float>(sinceFrame_.seconds());
    sinceFrame_.restart();
    look.isPlaying &= duration() > 0;
    // A longer pause is a compilation or an idle window, and not a frame.
    if (look.isPlaying && seconds < 1)
        look.time = std::fmod(look.time + seconds, duration());
}

uint32_t Desk::extrasWanted() const {
    uint32_t extras = showsFit ? 0U : kGuides;
    if (look.denoises && integrator() == Integrator::Path)
        extras |= kDenoiser;
    if (look.channel == Channel::Slice)
        extras |= kSlice;
    if (isDropWanted_)
        extras |= kGround;
    return extras;
}

bool Desk::draw(Frame frame) {
    aspect_ = static_cast<float>(frame.size.x) / static_cast<float>(frame.size.y);
    ShaderRunner* shader = workspace_->shader();
    if (shader != nullptr && drawnGeneration_ == 0)
        look.isPlaying = true;
    advanceTime();
    const bool isReloaded = std::exchange(drawnGeneration_, workspace_->generation()) != workspace_->generation();

    bool hasChanged = false;
    if (shader != nullptr) {
        if (std::exchange(drawnTime_, look.time) != look.time || isReloaded)
            ++version_;
        frame.version = version_;
        hasChanged = viewport_.draw(*shader, look, frame);
    } else if (editor() != nullptr) {
        hasChanged = drawScene(frame);
    }
    if (isScreenshotWanted_ && hasPicture() && (viewport_.isSharp() || look.isPlaying))
        writeScreenshot();
    reportNews(shader != nullptr || mirror_->isCurrent());
    return hasChanged || look.isPlaying || (hasPicture() && !viewport_.isSharp());
}

bool Desk::drawScene(Frame frame) {
    Look shown = look;
    shown.integrator = integrator();
    shown.aspect = showsFit || workspace_->isStage() ? 0 : aspect_;
    if (showsFit) {
        shown.eye.reset();
        shown.comparison = Comparison{};
        shown.channel = Channel::Color;
        shown.time = 0;
    }
    mirror_->update(*editor(), workspace_->assetGeneration(), shown, extrasWanted(), fitting.overlay());
    const LiveScene* live = mirror_->live();
    if (live == nullptr)
        return false;

    const std::optional<size_t> selected = selection.isObject() ? live->objectIndex(selection.name) : std::nullopt;
    frame.version = version_ + mirror_->version();
    if (!showsFit && (!isScreenshotWanted_ || look.channel == Channel::Slice))
        frame.selectedObject = selected;
    if (fitting.isWorking())
        frame.mostSamples = kSamplesWhileFitting;
    // A software device and the compiler share the processor, and a slow sample would put off the reading of a file.
    if ((workspace_->isChanging() || (busySeconds() && !mirror_->isCurrent())) && context_.device().info().isSoftware)
        frame.mostSamples = 1;
    const bool hasChanged = viewport_.draw(*live, shown, frame);

    if (pickedPoint_ && live->has(kGuides)) {
        const std::optional<size_t> object = viewport_.objectAt(*live, *std::exchange(pickedPoint_, std::nullopt));
        select(object ? Item{"objects", live->program().scene().objects[*object].name} : Item{});
        return true;
    }
    isDropWanted_ &= selection.isObject() && mirror_->error().empty();
    if (isDropWanted_ && selected && mirror_->isCurrent() && live->has(kGround)) {
        isDropWanted_ = false;
        later([this, selected] { drop(*selected); });
        runTasks();
        return true;
    }
    return hasChanged;
}

void Desk::reportNews(bool isShown) {
    if (const std::string now = problem(); std::exchange(reportedProblem_, now) != now && !now.empty())
        report_("error: " + now);
    if (isShown && reportedGeneration_ != workspace_->generation()) {
        tell(fmt::format("{} {} in {:.2f} s", reportedGeneration_ == 0 ? "loaded" : "reloaded",
                         workspace_->file().filename().string(), workspace_->secondsSinceChange()));
        reportedGeneration_ = workspace_->generation();
    }
}

void Desk::select(const Item& item) {
    if (item != selection && !item.table.empty())
        report_("selected " + item.path());
    selection = item;
    pickedPoint_.reset();
}

void Desk::frameSelection() {
    std::optional<Eye> framed = eye();
    if (!framed)
        return;
    const Program& program = mirror_->live()->program();
    const std::optional<size_t> object =
        selection.isObject() ? mirror_->live()->objectIndex(selection.name) : std::nullopt;
    const bool isBounded = object && program.objects()[*object].worldBox.isBounded();
    framed->fit(isBounded ? program.objects()[*object].worldBox : program.bounds(), aspect_);
    look.eye = framed;
}

void Desk::drop(size_t object) {
    const float clearance = mirror_->live()->strips().front().ground->clearance(object);
    const std::string path = selection.path() + ".position.y";
    const float size = largest(mirror_->live()->program().objects()[object].worldBox.size());
    editor()->drag(path, {tidy(editor()->scene().get(path)[0] - clearance, 1e-3F * size)});
    editor()->commit();
    tell("dropped " + selection.name);
}

void Desk::addShape(const std::string& shape) {
    glm::vec3 position(0);
    float scale = 1;
    if (const std::optional<Eye> seen = eye()) {
        // Shapes are about one unit across unless they are told otherwise.
        if (seen->halfHeight < 0.4F || seen->halfHeight > 10)
            scale = tidy(seen->halfHeight / 2, seen->halfHeight / 2);
        position = tidyPoint(freePlace(mirror_->live()->program(), seen->target, seen->frame()[0], scale), scale / 10);
    }
    select(addObject(*editor(), shape, position, scale));
    tell("added " + selection.name);
}

void Desk::duplicateSelection() {
    glm::vec3 offset(0);
    const LiveScene* live = mirror_->live();
    if (const std::optional<size_t> object = live != nullptr ? live->objectIndex(selection.name) : std::nullopt)
        if (const Aabb& box = live->program().objects()[*object].worldBox; box.isBounded())
            offset.x = tidy(1.1F * box.size().x, box.size().x / 10);
    select(duplicate(*editor(), selection, offset));
    tell("added " + selection.name);
}

void Desk::keepView() {
    for (auto [field, numbers] : look.eye->fields()) {
        for (float& number : numbers)
            number = tidy(number, look.eye->halfHeight / 500);
        editor()->drag("camera." + field, numbers);
    }
    editor()->commit();
    look.eye.reset();
}

void Desk::startOrPauseFit() {
    showsFit = showsPanel = true;
    if (FitRun* run = fitting.run())
        run->setPaused(!run->state().isPaused);
    else
        fitting.start(editor()->scene());
}

void Desk::leave(Task task) {
    if (!workspace_->hasUnsavedEdits() && fitting.run() == nullptr) {
        task();
        return;
    }
    afterUnsavedEdits = std::move(task);
    report_(workspace_->file().string() + " has unsaved edits");
}

void Desk::open(const fs::path& file, bool isPreset) {
    fitting.discard();
    version_ += mirror_->version() + 1;
    mirror_ = std::make_unique<Mirror>(context_);
    workspace_ = std::make_unique<Workspace>(context_, SceneSource{file}, isPreset);
    look = {.samplesPerFrame = look.samplesPerFrame};
    selection = {};
    pickedPoint_.reset();
    drawnGeneration_ = reportedGeneration_ = 0;
}

void Desk::save(bool asksForName, const Task& then) {
    const auto write = [this, then](const fs::path& file) {
        if (fitting.run() != nullptr)
            fitting.keep(*editor());
        if (!workspace_->save(file))
            return;
        tell("saved " + file.string());
        if (then)
            then();
    };
    if (!asksForName && workspace_->hasOwnFile()) {
        write(fs::path(workspace_->file()));
        return;
    }
    const fs::path folder = workspace_->isPreset() ? fs::path() : workspace_->file().parent_path();
    const fs::path name = workspace_->file().filename().replace_extension(".toml");
    fileQuestion = {"Save the scene as", {".toml"}, folder / name, true, write};
}

void Desk::withImage(const std::function<void(const std::string&)>& use) {
    const fs::path folder = fs::absolute(workspace_->file()).parent_path();
    fileQuestion = {"Choose an image",
                    {".png", ".jpg", ".jpeg", ".exr", ".hdr", ".pfm"},
                    folder / "",
                    false,
                    [use, folder](const fs::path& file) { use(fs::proximate(file, folder).generic_string()); }};
}

void Desk::withImageFor(const TypeInfo& type, const std::function<void(const std::string&)>& use) {
    if (needsImage(*editor()->scene().catalog, type))
        withImage(use);
    else
        use({});
}

void Desk::writeScreenshot() {
    isScreenshotWanted_ = false;
    later([this] {
        fs::path file;
        for (int number = 1; file.empty() || fs::exists(file); ++number)
            file = fmt::format("{}-{:03}.png", workspace_->file().stem().string(), number);
        writeImage(file, viewport_.display().download(), {.transfer = Transfer::Linear});
        tell("wrote " + file.string());
    });
    runTasks();
}

} // namespace isograd
