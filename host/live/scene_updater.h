#pragma once

#include "base/stopwatch.h"
#include "live/editor.h"
#include "live/job.h"
#include "live/live_scene.h"

namespace isograd {

/// Keeps a LiveScene like the scene that is being edited. Numbers reach it at once. Anything else is compiled in the
/// background, while the last one that worked stays.
class SceneUpdater {
public:
    explicit SceneUpdater(Context& context) : context_(context) {}

    /// Call it for every frame. `extras` follow once the picture itself is up to date.
    void update(const Editor& editor, uint64_t assetGeneration, const ViewSettings& settings, float aspect,
                uint32_t extras);

    /// Null until the first build has succeeded.
    const LiveScene* live() const { return live_.get(); }
    /// Rises whenever the live scene changes.
    uint64_t version() const { return version_; }
    /// Whether the live scene is what the last update asked for, leaving its extras aside.
    bool isCurrent() const { return isCurrent_; }
    /// The names of the live scene's strips; none if there is no comparison.
    const std::vector<std::string>& labels() const { return labels_; }

    bool isBuilding() const { return job_.has_value(); }
    double buildSeconds() const { return sinceStart_.seconds(); }
    bool hasFinishedBuild() const { return job_ && job_->isDone(); }
    /// Why the scene cannot be shown; empty if it can.
    const std::string& error() const { return error_; }

private:
    /// All that the strips' scenes are made from.
    struct Recipe {
        uint64_t revision = 0;
        uint64_t assetGeneration = 0;
        std::optional<Integrator> integrator;
        std::string comparedPath;
        std::vector<std::string> comparedValues;
        Overlay overlay;
        TensorOverlay tensors;

        bool operator==(const Recipe&) const = default;
    };

    struct Build {
        Recipe recipe;
        uint32_t extras = 0;

        bool operator==(const Build&) const = default;
    };

    static std::vector<Scene> cook(const Editor& editor, const Recipe& recipe);
    void finishBuild();
    void abandonBuild();
    void follow(const Editor& editor, const Recipe& recipe, const ScenePose& pose);
    void startBuild(const Editor& editor, uint32_t extras);

    Context& context_;
    std::unique_ptr<LiveScene> live_;
    /// Keeps its kernels ready, for the next build to share and for an undo.
    std::unique_ptr<LiveScene> previous_;
    uint64_t liveAssetGeneration_ = 0;
    std::vector<std::string> labels_;
    uint64_t version_ = 0;
    bool isCurrent_ = false;
    std::optional<Recipe> followed_;
    std::optional<ScenePose> posed_;

    std::string error_;
    /// A build that has failed is not tried again until something is different.
    std::optional<Build> failed_;
    Build building_;
    /// A build is given up when the scene comes to need other code.
    std::map<std::string, std::string> buildingCode_;
    bool addsOnlyExtras_ = false;
    Stopwatch sinceStart_;
    std::optional<Job<std::unique_ptr<LiveScene>>> job_;
    /// Those that were given up, until they have ended.
    std::vector<Job<std::unique_ptr<LiveScene>>> abandoned_;
};

} // namespace isograd
