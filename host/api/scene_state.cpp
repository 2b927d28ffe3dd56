#include "api/scene_state.h"

#include "io/load.h"
#include "io/origin.h"
#include "io/render_keys.h"
#include "scene/path.h"

#include <atomic>

namespace isograd {

LoadedScene::State::State(std::shared_ptr<Context> engine, const SceneSource& source) : context(std::move(engine)) {
    load(source);
    isOnStage = scene().isStaged;
}

Program& LoadedScene::State::upToDate() {
    if (isStale)
        program->refresh();
    isStale = false;
    return *program;
}

Document LoadedScene::State::document() const {
    Document result(scene());
    for (const std::string& path : edits.changed)
        result.set(scene(), scene().find(path));
    for (const auto& [path, value] : edits.renderKeys)
        result.set(path, value);
    return result;
}

void LoadedScene::State::reload(Document edited, std::vector<Override> overrides) {
    std::filesystem::path file = scene().file;
    if (file == cachedModule) {
        // From now on, names of files are relative to the working folder and not to the cache.
        edited.set("modules", "[" + quoteString(cachedModule.string()) + "]");
        file = "scene.toml";
    }
    load({.file = file,
          .text = edited.text(),
          .overrides = std::move(overrides),
          .isGenerated = isOnStage || scene().origin->source.isGenerated});
}

void LoadedScene::State::load(const SceneSource& source) {
    Scene loaded = loadScene(context->compiler(), source);
    const std::vector<float> still = loaded.parameters;
    const RenderSettings stillRender = loaded.render;
    loaded.setTime(edits.time);
    for (const std::string& path : edits.held) {
        if (isRenderKey(path)) {
            setRenderKey(loaded.render, path, getRenderKey(stillRender, path));
            continue;
        }
        try {
            const Value value = loaded.find(path);
            std::copy_n(still.begin() + value.word, value.count, loaded.parameters.begin() + value.word);
        } catch (const InputError&) {
            continue; // It went with what has been replaced.
        }
    }
    const std::vector<float> asWritten = loaded.parameters;
    install(std::move(loaded));

    static std::atomic<uint64_t> generations = 0;
    generation = ++generations;
    edits.changed.clear();
    edits.renderKeys.clear();
    if (!scene().isStaged)
        return;
    // The program has arranged the stage around its subject.
    for (const Value& value : scene().valuesUnder("")) {
        if (!std::ranges::equal(scene().get(value), std::span(asWritten).subspan(value.word, value.count)))
            edits.changed.insert(value.path);
    }
}

void LoadedScene::State::install(Scene scene) {
    if (!program || !program->adopt(scene)) {
        auto replacement = std::make_unique<Program>(*context, std::move(scene));
        tools = {};
        program = std::move(replacement);
    }
    isStale = false;
}

std::optional<std::string> LoadedScene::State::chosenObject(const std::optional<std::string>& name) const {
    return name || !isOnStage ? name : "subject";
}

Scene LoadedScene::State::settledScene() const {
    Scene copy = scene();
    copy.isStaged = false;
    return copy;
}

GradientLayout::GradientLayout(const Scene& scene, const std::vector<std::string>& paths) {
    std::map<Parameter, size_t> slots;
    for (const std::string& path : std::set(paths.begin(), paths.end())) {
        std::vector<size_t>& own = slotsOfPath_[path];
        for (const Parameter& parameter : parametersOf(scene, {scene.find(path)})) {
            if (slots.emplace(parameter, parameters_.size()).second)
                parameters_.push_back(parameter);
            own.push_back(slots.at(parameter));
        }
    }
}

Gradient GradientLayout::byPath(const std::vector<double>& derivatives) const {
    Gradient gradient;
    for (const auto& [path, slots] : slotsOfPath_) {
        std::vector<double>& own = gradient[path];
        for (const size_t slot : slots)
            own.push_back(derivatives[slot]);
    }
    return gradient;
}

} // namespace isograd
