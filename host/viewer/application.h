#pragma once

#include "viewer/model/edits.h"
#include "viewer/model/fitting.h"
#include "viewer/model/gizmo.h"
#include "viewer/model/workspace.h"
#include "viewer/picture/scene_updater.h"
#include "viewer/picture/viewport.h"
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

    Application(Context& context, const SceneSource& source, const std::string& entryPoint, Report report);

    ViewSettings settings;
    Item selection;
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

    Context& context() const { return context_; }
    Workspace& workspace() const { return *workspace_; }
    /// Null for a shader, and until a scene has loaded.
    Editor* editor() const { return workspace_->editor(); }
    bool canEdit() const { return editor() != nullptr && fitting.run() == nullptr; }
    const SceneUpdater& updater() const { return *updater_; }
    const Viewport& viewport() const { return viewport_; }
    bool hasPicture() const { return workspace_->shader() != nullptr || updater_->live() != nullptr; }
    /// The camera of the picture, if the host can move it.
    std::optional<OrbitCamera> eye() const;
    Integrator integrator() const;
    /// How long the animation is: 0 if there is none, and endless for a shader.
    float duration() const;
    /// What is wrong with the files or the scene; empty if nothing is.
    std::string problem() const;
    /// How long a compilation has been running, if one is.
    std::optional<double> busySeconds() const;
    /// The last thing that was told, for a few seconds.
    std::string notice() const;
    bool isNoticeAnError() const { return isNoticeAnError_; }

    /// Looks at files and threads, and tells whether there is news. It is cheap.
    bool poll();
    /// Brings the device up to date and renders a little. Returns whether the picture wants another frame.
    bool draw(Frame frame);

    /// Controls hold references into the scene while they are drawn, so all that changes it waits for `runTasks`.
    void later(Task task) { tasks_.push_back(std::move(task)); }
    /// A task's error becomes a notice.
    void runTasks();
    void tell(const std::string& message, bool isError = false);

    void select(const Item& item);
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
    /// Asks for an image if the type needs one, and gives its name as the scene must spell it.
    void withImageFor(const TypeInfo& type, const std::function<void(const std::string&)>& use);
    void withImage(const std::function<void(const std::string&)>& use);

private:
    uint32_t extrasWanted() const;
    bool drawScene(Frame frame);
    void advanceTime();
    void drop(size_t object);
    void writeScreenshot();
    void reportNews(bool isShown);

    Context& context_;
    Report report_;
    std::unique_ptr<Workspace> workspace_;
    std::unique_ptr<SceneUpdater> updater_;
    Viewport viewport_;
    std::vector<Task> tasks_;

    float aspect_ = 1;
    Stopwatch sinceFrame_;
    /// Counts the changes to a shader's picture, and the files that have been opened.
    uint64_t version_ = 0;
    uint64_t drawnGeneration_ = 0;
    float drawnTime_ = 0;
    std::optional<glm::vec2> pickedPoint_;
    bool isDropWanted_ = false;
    bool isScreenshotWanted_ = false;

    std::string notice_;
    bool isNoticeAnError_ = false;
    Stopwatch sinceNotice_;
    std::string reportedProblem_;
    uint64_t reportedGeneration_ = 0;
};

} // namespace isograd
