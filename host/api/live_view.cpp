#include "isograd/live_view.h"

#include "api/boundary.h"
#include "api/editor_state.h"
#include "base/vectors.h"
#include "image/image_file.h"
#include "io/load.h"
#include "live/camera_pose.h"
#include "live/edits.h"
#include "live/scene_updater.h"
#include "live/viewport.h"
#include "live/workspace.h"
#include "scene/transform.h"

#include <cmath>
#include <utility>

namespace isograd {
namespace {

/// A compilation that has run this long may never end.
constexpr double kSuspiciousSeconds = 45;

std::optional<BoundingBox> boxOf(const Aabb& box) {
    return box.isBounded() ? std::optional(BoundingBox{toFloat3(box.low), toFloat3(box.high)}) : std::nullopt;
}

DevicePicture pictureOf(const Display& display) {
    const StorageImage& screen = display.screen();
    if (!screen.state())
        return {};
    return {static_cast<int>(screen.width()), static_cast<int>(screen.height()),
            std::make_shared<StorageImage>(screen)};
}

void requireValid(const ViewSettings& settings, const ViewFrame& frame) {
    checkImageSize(frame.size[0], frame.size[1]);
    requireFinite(std::array{settings.time, settings.exposure, settings.slice.offset},
                  "time, the exposure and the slice's offset");
    if (settings.samplesPerFrame == 0 || frame.mostSamples == 0)
        throw InputError("a frame needs at least one sample");
    if (settings.slice.axis < 0 || settings.slice.axis > 2)
        throw InputError("a slice's axis is 0, 1 or 2");
}

uint32_t extrasFor(const ViewSettings& settings, const ViewFrame& frame) {
    uint32_t extras = frame.fitView ? 0U : kGBuffer | kSteady;
    if (settings.denoises && settings.integrator == Integrator::Path)
        extras |= kDenoiser | kGBuffer;
    if (settings.channel == ViewChannel::Slice)
        extras |= kSlice;
    if (frame.needsClearance)
        extras |= kGround;
    return extras;
}

} // namespace

struct LiveView::State {
    State(std::shared_ptr<Context> engine, const SceneSource& source, const LiveViewOptions& options)
        : context(std::move(engine)), workspace(*context, source, options.isPreset, options.entryPoint),
          updater(*context), viewport(*context) {}

    std::optional<double> busySeconds() const {
        if (workspace.isReading())
            return workspace.secondsSinceChange();
        return updater.isBuilding() ? std::optional(updater.buildSeconds()) : std::nullopt;
    }

    bool drawShader(const ViewSettings& settings, Frame frame) {
        const std::pair now(workspace.generation(), settings.time);
        shaderVersion += std::exchange(drawnShader, now) != now ? 1 : 0;
        frame.version = shaderVersion;
        return viewport.draw(*workspace.shader(), settings, frame);
    }

    bool drawScene(ViewSettings settings, const ViewFrame& wanted, Frame frame) {
        settings.integrator = settings.integrator.value_or(workspace.editor()->scene().render.integrator);
        if (wanted.fitView) {
            settings.integrator = Integrator::Path;
            settings.eye.reset();
            settings.comparison = Comparison{};
            settings.channel = ViewChannel::Color;
            settings.time = 0;
        }
        const float aspect = static_cast<float>(frame.size.x) / static_cast<float>(frame.size.y);
        updater.update(*workspace.editor(), workspace.assetGeneration(), settings,
                       wanted.fitView || workspace.isStage() ? 0 : aspect, extrasFor(settings, wanted));
        const LiveScene* live = updater.live();
        if (live == nullptr)
            return false;

        frame.version = shaderVersion + updater.version();
        if (wanted.selectedObject && !wanted.fitView)
            frame.selectedObject = live->objectIndex(*wanted.selectedObject);
        // A software device and the compiler share the processor, and a slow sample would put off the reading of a
        // file.
        if ((workspace.isChanging() || (busySeconds() && !updater.isCurrent())) && context->device().info().isSoftware)
            frame.mostSamples = 1;
        return viewport.draw(*live, settings, frame);
    }

    std::shared_ptr<Context> context;
    Workspace workspace;
    SceneUpdater updater;
    Viewport viewport;
    std::optional<SceneEditor> editor;

    /// Counts the changes to a shader's picture, which are those of its files and its time.
    uint64_t shaderVersion = 0;
    std::pair<uint64_t, float> drawnShader;
};

LiveView::LiveView(const Engine& engine, const SceneSource& source, const LiveViewOptions& options)
    : state_(guarded([&] {
          const std::shared_ptr<Context> context = EngineAccess::context(engine);
          // A name that is neither a file nor a type has nothing that could be mended.
          if (std::error_code error; !std::filesystem::is_regular_file(source.file, error))
              loadScene(context->compiler(), source);
          return std::make_unique<State>(context, source, options);
      })) {}

LiveView::LiveView(LiveView&&) noexcept = default;
LiveView& LiveView::operator=(LiveView&&) noexcept = default;
LiveView::~LiveView() = default;

bool LiveView::poll() {
    const bool hasNews = guarded([&] { return state_->workspace.poll(); });
    if (!state_->editor && state_->workspace.editor())
        state_->editor =
            SceneEditor(std::make_shared<SceneEditor::State>(SceneEditor::State{state_->workspace.editor()}));
    return hasNews || state_->updater.hasFinishedBuild();
}

bool LiveView::draw(const ViewSettings& settings, const ViewFrame& frame) {
    return guarded([&] {
        requireValid(settings, frame);
        const Frame own{.size = {frame.size[0], frame.size[1]},
                        .fitView = frame.fitView,
                        .mostSamples = frame.mostSamples,
                        .isDragging = frame.isDragging,
                        .isUserBusy = frame.isUserBusy};
        const bool hasChanged = state_->workspace.shader() != nullptr ? state_->drawShader(settings, own)
                                : state_->editor                      ? state_->drawScene(settings, frame, own)
                                                                      : false;
        return hasChanged || !state_->viewport.isSharp();
    });
}

SceneEditor* LiveView::editor() const {
    return state_->editor ? &*state_->editor : nullptr;
}

FileStatus LiveView::files() const {
    const Workspace& workspace = state_->workspace;
    return {.file = workspace.file(),
            .isPreset = workspace.isPreset(),
            .isStage = workspace.isStage(),
            .isShader = workspace.shader() != nullptr,
            .isReading = workspace.isReading(),
            .generation = workspace.generation(),
            .secondsSinceChange = workspace.secondsSinceChange(),
            .hasUnsavedEdits = workspace.hasUnsavedEdits(),
            .hasConflict = workspace.hasConflict()};
}

PictureStatus LiveView::picture() const {
    const FrameStatistics& frame = state_->viewport.statistics();
    const LiveScene* live = state_->updater.live();
    return {.exists = state_->viewport.display().screen().state() != nullptr,
            .isCurrent = state_->workspace.shader() != nullptr || state_->updater.isCurrent(),
            .isSharp = state_->viewport.isSharp(),
            .size = {static_cast<int>(frame.size.x), static_cast<int>(frame.size.y)},
            .samples = frame.samples,
            .statistics = {frame.deviceSeconds, frame.badSamples},
            .labels = state_->updater.labels(),
            .contourSpacing = live != nullptr && live->has(kSlice)
                                  ? std::optional(live->strips().front().slice->contourSpacing())
                                  : std::nullopt};
}

std::string LiveView::problem() const {
    const Workspace& workspace = state_->workspace;
    if (busySeconds() > kSuspiciousSeconds)
        return workspace.file().string() + ": the Slang compiler is taking very long, and some mistakes make it run "
                                           "for ever. Saving a module starts it afresh. Your edits can be saved.";
    // Until a reading has ended, the updater works with types that may be out of date.
    return workspace.error().empty() && !workspace.isReading() ? state_->updater.error() : workspace.error();
}

std::optional<double> LiveView::busySeconds() const {
    return state_->busySeconds();
}

bool LiveView::save(const std::filesystem::path& file) {
    if (!state_->editor)
        throw InputError(files().file.string() + ": there is no scene to save");
    return guarded([&] { return state_->workspace.save(file); });
}

void LiveView::keepEdits() {
    if (state_->workspace.hasConflict())
        guarded([&] { state_->workspace.keepEdits(); });
}

void LiveView::takeFile() {
    guarded([&] { state_->workspace.takeFile(); });
}

DevicePicture LiveView::screen() const {
    return pictureOf(state_->viewport.display());
}

Pixels LiveView::download() const {
    if (!picture().exists)
        throw InputError(files().file.string() + ": there is no picture yet");
    Pixels pixels = guarded([&] { return toPixels(state_->viewport.display().download()); });
    std::ranges::transform(pixels.values, pixels.values.begin(), [](float code) { return srgbToLinear(code); });
    return pixels;
}

DevicePicture LiveView::fitTarget(std::size_t view) {
    return guarded([&] {
        if (!state_->editor || view >= state_->editor->outline().fitTargets.size())
            throw InputError(files().file.string() + ": its fit has no view " + std::to_string(view));
        const Image image = readImage(state_->editor->outline().fitTargets[view]).image;
        const Buffer pixels = Buffer::from(state_->context->device(), image.pixels(), "the target");
        Display display(*state_->context);
        display.paint({image.width(), image.height()},
                      {{.picture = &pixels, .tone = state_->workspace.editor()->scene().render.toneMapping()}});
        return pictureOf(display);
    });
}

std::optional<CameraPose> LiveView::eye() const {
    const LiveScene* live = state_->updater.live();
    return live != nullptr ? cameraPoseOf(live->program().scene()) : std::nullopt;
}

std::optional<SceneItem> LiveView::itemAt(float x, float y) {
    requireFinite(std::array{x, y}, "coordinates of a point");
    const LiveScene* live = state_->updater.live();
    if (live == nullptr || !live->has(kGBuffer))
        return std::nullopt;
    const std::optional<size_t> object =
        guarded([&] { return state_->viewport.objectAt(*live, glm::clamp(glm::vec2(x, y), 0.0F, 1.0F)); });
    return object ? SceneItem{"objects", live->program().scene().objects[*object].name} : SceneItem{};
}

std::optional<ItemPlacement> LiveView::placement(const SceneItem& item) const {
    if (!state_->editor)
        return std::nullopt;
    // The live scene has the animation's numbers, and may be waiting for a compilation.
    const Scene& scene =
        state_->updater.isCurrent() ? state_->updater.live()->program().scene() : state_->workspace.editor()->scene();
    if (!item.isEntry() || !contains(scene, item))
        return std::nullopt;
    if (item.isObject()) {
        const auto [position, rotation, scale] = Transform::of(scene, scene.object(item.name));
        return ItemPlacement{
            toFloat3(position), {toFloat3(rotation[0]), toFloat3(rotation[1]), toFloat3(rotation[2])}, toFloat3(scale)};
    }
    const Record& light = std::ranges::find(scene.lights, item.name, &Light::name)->record;
    if (!light.layout->hasFloats("position", 3))
        return std::nullopt;
    return ItemPlacement{toFloat3(scene.getFloat3(light, "position"))};
}

std::optional<BoundingBox> LiveView::bounds(const std::optional<std::string>& object) const {
    const LiveScene* live = state_->updater.live();
    if (live == nullptr)
        return std::nullopt;
    if (!object)
        return boxOf(live->program().bounds());
    const std::optional<size_t> index = live->objectIndex(*object);
    return index ? boxOf(live->program().objects()[*index].worldBox) : std::nullopt;
}

std::vector<BoundingBox> LiveView::objectBounds() const {
    std::vector<BoundingBox> boxes;
    if (const LiveScene* live = state_->updater.live())
        for (const PlacedObject& object : live->program().objects())
            if (const std::optional<BoundingBox> box = boxOf(object.worldBox))
                boxes.push_back(*box);
    return boxes;
}

std::optional<float> LiveView::clearance(const std::string& object) {
    const LiveScene* live = state_->updater.live();
    const std::optional<size_t> index = live != nullptr ? live->objectIndex(object) : std::nullopt;
    if (!index || !state_->updater.isCurrent() || !live->has(kGround))
        return std::nullopt;
    if (live->strips().size() > 1)
        throw InputError("an object has no one place while values are compared");
    return guarded([&] { return live->strips().front().ground->clearance(*index); });
}

} // namespace isograd
