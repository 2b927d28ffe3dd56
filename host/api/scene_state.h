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
    /// Paths of the tensors that have been set. The text never says what they hold.
    std::set<std::string> tensors;
    /// The changed keys of `[render]`, as TOML.
    std::map<std::string, std::string> renderKeys;
};

/// What has been made for one Program. Each compiles, so each is made when it is first needed.
struct SceneTools {
    std::unique_ptr<PreparedIntegrator> integrator;
    std::unique_ptr<Renderer> renderer;
    std::unique_ptr<GBuffer> gbuffer;
    std::map<DenoiseMethod, std::unique_ptr<Denoiser>> denoisers;
    std::unique_ptr<Differentiator> differentiator;
    /// Those of the differentiator, unless it has been interrupted.
    std::optional<std::pair<std::vector<Parameter>, std::vector<TrackedTensor>>> tracked;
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

    /// After numbers have been written into the scene.
    void noteChange(const Value& value);

    /// The scene's text with all edits.
    Document document() const;
    /// Loads an edited text in place of the scene's, with these overrides. `path` is what has been replaced or removed.
    void reload(Document edited, const std::string& path, std::vector<Override> overrides = {});
    /// The tensors at the paths `kept` stay as they are.
    void load(const SceneSource& source, const std::set<std::string>& kept = {});
    /// Puts a scene on the device, with new kernels only if it needs them.
    void install(Scene scene);

    /// Runs `pass` with a differentiator for these parameters.
    template <typename Pass>
    auto differentiate(const std::vector<Parameter>& parameters, const std::vector<TrackedTensor>& tensors,
                       const Monitor& monitor, Pass pass);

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
    const std::vector<TrackedTensor>& tensors() const { return tensors_; }
    /// Sorts the derivatives by those parameters, and those that the tensors have on the device, into their paths.
    Gradient byPath(const std::vector<double>& derivatives, DeviceTensors& onDevice) const;

private:
    std::vector<Parameter> parameters_;
    std::vector<TrackedTensor> tensors_;
    std::map<std::string, std::vector<size_t>> slotsOfPath_;
    std::map<std::string, size_t> tensorOfPath_;
};

} // namespace isograd
