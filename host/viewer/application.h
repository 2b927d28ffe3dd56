#pragma once

#include "isograd/live_view.h"
#include "viewer/model/fitting.h"
#include "viewer/model/gizmo.h"
#include "viewer/viewer.h"

namespace isograd {

/// A question for the user that a file's name answers.
struct FileQuestion {
    std::string title;
    /// Which files to list, in lower case.
    std::vector<std::string> extensions;
    std::filesystem::path suggestion;
    bool isForSaving = false;
    std::function<void(const std::filesystem::path&)> answer;
};

/// All that the window's controls show and act on. It knows nothing of Dear ImGui.
class Application {
public:
    using Task = std::function<void()>;

    Application(const Engine& engine, const SceneSource& source, const std::string& entryPoint, Report report);

    ViewSettings settings;
    bool isPlaying = false;
    SceneItem selection;
    Tool tool = Tool::Move;
    Fitting fitting;
    /// The picture is one of the fit's views, beside its target.
    bool showsFit = false;
    size_t shownView = 0;
    bool showsPanel = true;
    bool showsKeys = false;
    bool showsAddMenu = false;
    bool isQuitting = false;
    std::optional<FileQuestion> fileQuestion;
    /// What the user has asked for, if it waits for a decision about unsaved edits.
    Task afterUnsavedEdits;

    const Engine& engine() const { return engine_; }
    LiveView& view() { return view_; }
    const LiveView& view() const { return view_; }
    FileStatus files() const { return view_.files(); }
    /// Null for a shader, and until a scene has loaded.
    SceneEditor* editor() const { return view_.editor(); }
    bool canEdit() const { return editor() != nullptr && fitting.run() == nullptr; }
    /// The camera of the picture, if the user can move it.
    std::optional<OrbitCamera> eye() const;
    Integrator integrator() const;
    /// How long the animation is: 0 if there is none, and endless for a shader.
    float duration() const;
    /// The last thing that was told, for a few seconds.
    std::string notice() const;
    bool isNoticeAnError() const { return isNoticeAnError_; }

    /// Looks at files and threads, and tells whether there is news. It is cheap.
    bool poll();
    /// Fills in what the frame shows, and renders a little. Returns whether the picture wants another frame.
    bool draw(ViewFrame frame);

    /// Controls hold references into the scene while they are drawn, so all that changes it waits for `runTasks`.
    void later(Task task) { tasks_.push_back(std::move(task)); }
    /// A task's error becomes a notice.
    void runTasks();
    void tell(const std::string& message, bool isError = false);

    void select(const SceneItem& item);
    /// Selects what is seen at a point of the picture, from (0, 0) at the top left to (1, 1), as soon as that is known.
    void pick(glm::vec2 point) { pickedPoint_ = point; }
    void frameSelection();
    void dropSelection() { isDropWanted_ = true; }
    /// `shape` is a table in TOML.
    void addShape(const std::string& shape);
    void duplicateSelection();
    /// Makes the scene's camera the one that the user is looking through.
    void keepView();
    void startOrPauseFit();

    /// Asks about unsaved edits first.
    void leave(Task task);
    void open(const std::filesystem::path& file, bool isPreset);
    void save(bool asksForName, const Task& then = {});
    void saveScreenshot() { isScreenshotWanted_ = true; }
    /// Asks for an image or a mesh if the type needs one, and gives its name as the scene must spell it.
    void withFileFor(const TypeDescription& type, const std::function<void(const std::string&)>& use);
    void withFile(bool isMesh, const std::function<void(const std::string&)>& use);

private:
    void advanceTime();
    /// Acts on a pick or a drop whose kernels are ready, and tells whether it did.
    bool answerRequests();
    void dropIfReady();
    std::optional<BoundingBox> selectionBounds() const;
    void writeScreenshot();
    void reportNews();

    Engine engine_;
    Report report_;
    LiveView view_;
    std::vector<Task> tasks_;

    float aspect_ = 1;
    double drawnAt_ = 0;
    std::optional<glm::vec2> pickedPoint_;
    bool isDropWanted_ = false;
    bool isScreenshotWanted_ = false;

    std::string notice_;
    bool isNoticeAnError_ = false;
    double noticedAt_ = 0;
    std::string reportedProblem_;
    uint64_t reportedGeneration_ = 0;
};

} // namespace isograd
