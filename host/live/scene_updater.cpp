#include "live/scene_updater.h"

#include "codegen/generate.h"
#include "isograd/error.h"

#include <utility>

namespace isograd {

std::vector<Scene> SceneUpdater::cook(const Editor& editor, const Recipe& recipe) {
    std::vector<Scene> scenes;
    scenes.reserve(recipe.comparedValues.size());
    for (const std::string& value : recipe.comparedValues)
        scenes.push_back(editor.variant({recipe.comparedPath, value, "[compare]"}));
    if (scenes.empty())
        scenes.push_back(editor.scene());
    for (Scene& scene : scenes) {
        // A scene's number of samples is for its own integrator.
        if (recipe.integrator && *recipe.integrator != scene.render.integrator &&
            recipe.comparedPath != "render.integrator") {
            scene.render.integrator = *recipe.integrator;
            scene.render.samples = 1;
        }
        for (const auto& [path, number] : recipe.overlay)
            scene.set(path, {number});
        for (const auto& [path, values] : recipe.tensors)
            scene.tensors[scene.tensorIndex(scene.find(path))].give(*values, path);
    }
    return scenes;
}

void SceneUpdater::update(const Editor& editor, uint64_t assetGeneration, const ViewSettings& settings, float aspect,
                          uint32_t extras) {
    const ScenePose pose{settings.time, settings.eye, aspect};
    const Comparison comparison = settings.comparison.value_or(editor.scene().compare.value_or(Comparison{}));
    const Recipe recipe{editor.revision(), assetGeneration,  settings.integrator, comparison.path,
                        comparison.values, settings.overlay, settings.tensors};
    std::erase_if(abandoned_, [](const auto& job) { return job.isDone(); });
    if (job_ && building_.recipe.assetGeneration != assetGeneration)
        abandonBuild();
    try {
        if (job_ && job_->isDone())
            finishBuild();
        if (followed_ != recipe)
            follow(editor, recipe, pose);
        if (live_ && posed_ != pose) {
            posed_ = pose;
            ++version_;
            live_->setPose(pose);
        }

        // The first picture waits neither for the fastest kernel nor for the G-buffer, which serves only the mouse.
        if (!isCurrent_ && !showsGBuffer(settings.channel))
            extras &= ~(kGBuffer | kSteady);
        const bool isComplete = isCurrent_ && live_->has(extras);
        if (isComplete)
            error_.clear();
        else if (!job_ && failed_ != Build{recipe, extras})
            startBuild(editor, extras);
    } catch (const InputError& error) {
        error_ = error.what();
        failed_ = building_;
    }
}

void SceneUpdater::finishBuild() {
    Job<std::unique_ptr<LiveScene>> job = std::move(*job_);
    job_.reset();
    try {
        std::unique_ptr<LiveScene> old = std::exchange(live_, job.take());
        if (!addsOnlyExtras_)
            previous_ = std::move(old);
    } catch (const SystemError& error) {
        // A scene that is too much for the device must not cost the edits that led to it.
        throw InputError(error.what());
    }
    liveAssetGeneration_ = building_.recipe.assetGeneration;
    labels_ = building_.recipe.comparedValues;
    error_.clear();
    followed_.reset();
    posed_.reset();
}

void SceneUpdater::abandonBuild() {
    abandoned_.push_back(std::move(*job_));
    abandoned_.back().cancel();
    job_.reset();
}

void SceneUpdater::follow(const Editor& editor, const Recipe& recipe, const ScenePose& pose) {
    followed_ = recipe;
    isCurrent_ = false;
    if (job_ && (building_.recipe.integrator != recipe.integrator || buildingCode_ != generateModules(editor.scene())))
        abandonBuild();
    if (!live_)
        return;
    // A picture that would come out the same is not rendered again, which leaves the processor to the compiler.
    if (std::vector<Scene> scenes = cook(editor, recipe); !live_->holds(scenes) || labels_ != recipe.comparedValues) {
        // Kernels that are out of date still show new numbers.
        if (!live_->adopt(std::move(scenes), pose))
            return;
        posed_ = pose;
        ++version_;
    }
    isCurrent_ = liveAssetGeneration_ == recipe.assetGeneration;
    labels_ = recipe.comparedValues;
    if (job_ && isCurrent_ && !addsOnlyExtras_) // What was being built has been undone.
        abandonBuild();
}

void SceneUpdater::startBuild(const Editor& editor, uint32_t extras) {
    std::map<std::string, std::string> code = generateModules(editor.scene());
    if (code != buildingCode_ || followed_->assetGeneration != building_.recipe.assetGeneration)
        error_.clear();
    building_ = {*followed_, extras};
    buildingCode_ = std::move(code);
    addsOnlyExtras_ = isCurrent_;
    sinceStart_.restart();
    job_.emplace([&context = context_, scenes = cook(editor, *followed_), extras]() mutable {
        return std::make_unique<LiveScene>(context, std::move(scenes), extras);
    });
}

} // namespace isograd
