#pragma once

#include "isograd/editor.h"

namespace isograd {

class StorageImage;

struct LiveViewOptions {
    /// The file is never saved over.
    bool isPreset = false;
    /// For a shader that has several.
    std::string entryPoint = {};
};

struct FileStatus {
    std::filesystem::path file;
    bool isPreset = false;
    /// The scene is the default stage around a module or a type.
    bool isStage = false;
    /// It is an ImageShader's file, and no scene.
    bool isShader = false;
    bool isReading = false;
    /// Rises each time that files have been read with success.
    std::uint64_t generation = 0;
    /// Since the change that the last reading is for.
    double secondsSinceChange = 0;
    bool hasUnsavedEdits = false;
    /// The file has changed under unsaved edits. Neither version is given up until `keepEdits` or `takeFile`.
    bool hasConflict = false;
};

struct PictureStatus {
    bool exists = false;
    /// It shows the files and the edits as they were at the last `draw`, and not an earlier state that still compiled.
    bool isCurrent = false;
    /// It has all the pixels that were asked for.
    bool isSharp = false;
    std::array<int, 2> size = {};
    std::uint32_t samples = 0;
    /// The time is that of the last frame that rendered.
    RenderStatistics statistics;
    /// One for each strip of a comparison.
    std::vector<std::string> labels;
    /// Between the contours of a slice, once one can be shown.
    std::optional<float> contourSpacing;
};

/// Where an object or a light stands.
struct ItemPlacement {
    Float3 position = {};
    /// Its own, in the world.
    std::array<Float3, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Float3 scale = {1, 1, 1};
};

/// A picture of sRGB codes on the device. vulkan.h has the way to a window.
struct DevicePicture {
    int width = 0;
    int height = 0;
    std::shared_ptr<const StorageImage> image;
};

/// A scene or a shader that is open for looking and editing: all of `isograd view` but its window.
///
///     isograd::LiveView view(engine, {"ball.toml"});
///     while (true)
///         if (view.poll() || wantsFrame) {
///             wantsFrame = view.draw(settings, {.size = {800, 600}});
///             show(view.download());
///         }
///
/// No call waits for the compiler. Changed numbers show in the next frame. Changed files and types are compiled in the
/// background, while the last state that worked stays. A change starts the picture afresh, with as few pixels as keep
/// frames short; once nothing moves, it gets all its pixels and then more and more samples.
class LiveView {
public:
    /// A file with mistakes opens, so that they can be mended: see `problem`.
    LiveView(const Engine& engine, const SceneSource& source, const LiveViewOptions& options = {});
    LiveView(LiveView&&) noexcept;
    LiveView& operator=(LiveView&&) noexcept;
    ~LiveView();

    /// Looks for changed files and finished work, and tells whether it found any. Call it many times a second.
    bool poll();
    /// Brings the device up to date and renders a little. Returns whether the picture wants another frame.
    bool draw(const ViewSettings& settings, const ViewFrame& frame);

    /// Null for a shader, and until a scene has loaded.
    SceneEditor* editor() const;
    FileStatus files() const;
    PictureStatus picture() const;
    /// What is wrong with the files or the scene; empty if nothing is.
    std::string problem() const;
    /// How long a compilation has been running, if one is.
    std::optional<double> busySeconds() const;

    /// Returns false, and raises a conflict, if that would overwrite changes that others have made to the scene's file.
    bool save(const std::filesystem::path& file);
    void keepEdits();
    /// The edits can still be had back with an undo.
    void takeFile();

    /// The last frame. The next `draw` may paint over it.
    DevicePicture screen() const;
    /// The same in linear colours, after the tone curve.
    Pixels download() const;
    /// What one of the fit's views is to match, as the screen would show it.
    DevicePicture fitTarget(std::size_t view);

    // These ask about the scene as it was last drawn, and give nothing if there is no answer, or none yet.

    /// Nothing for a user's camera that has no `position` and `target`.
    std::optional<CameraPose> eye() const;
    /// What is seen at a point, from (0, 0) at the top left to (1, 1). The sky is no item.
    std::optional<SceneItem> itemAt(float x, float y);
    std::optional<ItemPlacement> placement(const SceneItem& item) const;
    /// Of an object that has ends, or of all those together.
    std::optional<BoundingBox> bounds(const std::optional<std::string>& object = {}) const;
    /// Of each of those.
    std::vector<BoundingBox> objectBounds() const;
    /// How far an object's lowest point is above the highest top of the others under its centre, or else above y = 0.
    std::optional<float> clearance(const std::string& object);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace isograd
