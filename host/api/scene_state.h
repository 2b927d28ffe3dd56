#pragma once

#include "api/boundary.h"
#include "diff/differentiator.h"
#include "diff/distance_query.h"
#include "io/document.h"
#include "isograd/scene.h"
#include "mesh/mesher.h"
#include "render/denoiser.h"
#include "render/gbuffer.h"

#include <set>

namespace isograd {

/// How a loaded scene differs from its text. Numbers go to the device at once, and into the text only when it is
/// needed.
struct SceneEdits {
    float time = 0;
    /// Paths whose numbers differ from those that the text gives.
    std::set<std::string> changed;
    /// Paths that were set since the time was. Loading again must not let the animation undo them.
    std::set<std::string> held;
    /// The changed keys of `[render]`, as TOML.
    std::map<std::string, std::string> renderKeys;
};

/// What has been made for one Program. Each compiles, so each is made when it is first needed.
struct SceneTools {
    std::unique_ptr<Renderer> renderer;
    std::unique_ptr<GBuffer> gbuffer;
    std::map<DenoiseMethod, std::unique_ptr<Denoiser>> denoisers;
    std::unique_ptr<Differentiator> differentiator;
    /// Those of the differentiator.
    std::vector<Parameter> parameters;
    std::unique_ptr<DistanceQuery> distances;
    std::unique_ptr<Mesher> mesher;
};

template <typename Tool, typename... Arguments>
Tool& madeOnce(std::unique_ptr<Tool>& tool, Arguments&... arguments) {
    if (!tool)
        tool = std::make_unique<Tool>(arguments...);
    return *tool;
}

struct LoadedScene::State {
    State(std::shared_ptr<Context> engine, const SceneSource& source);

    const Scene& scene() const { return program->scene(); }
    /// With the latest numbers on the device.
    Program& upToDate();

    /// The scene's text with all edits.
    Document document() const;
    /// Loads an edited text in place of the scene's, with these overrides.
    void reload(Document edited, std::vector<Override> overrides = {});
    void load(const SceneSource& source);
    /// Puts a scene on the device, with new kernels only if it needs them.
    void install(Scene scene);

    /// Runs `pass` with a differentiator for these parameters.
    template <typename Pass>
    auto differentiate(const std::vector<Parameter>& wanted, const Monitor& monitor, Pass pass);

    /// The one that is named, or else the default stage's subject.
    std::optional<std::string> chosenObject(const std::optional<std::string>& name) const;
    /// A copy of the scene for other work, in which the stage's camera is not aimed again.
    Scene settledScene() const;

    std::shared_ptr<Context> context;
    std::unique_ptr<Program> program;
    SceneTools tools;
    SceneEdits edits;
    /// Differs for each text that any scene has loaded.
    uint64_t generation = 0;
    /// The device has not seen the latest numbers.
    bool isStale = false;
    /// It began as the default stage, although an edit makes that a scene like any other.
    bool isOnStage = false;
    /// The file that holds the source of `fromSlang`.
    std::filesystem::path cachedModule;

    // Of the last picture or derivative.
    std::vector<std::string> warnings;
    RenderStatistics statistics;
};

/// Single numbers for the paths of a gradient. Paths may overlap, and a number can be only one parameter.
class GradientLayout {
public:
    GradientLayout(const Scene& scene, const std::vector<std::string>& paths);

    const std::vector<Parameter>& parameters() const { return parameters_; }
    /// Sorts the derivatives by those parameters into their paths.
    Gradient byPath(const std::vector<double>& derivatives) const;

private:
    std::vector<Parameter> parameters_;
    std::map<std::string, std::vector<size_t>> slotsOfPath_;
};

} // namespace isograd
