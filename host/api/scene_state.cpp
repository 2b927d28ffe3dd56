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

void LoadedScene::State::noteChange(const Value& value) {
    isStale = true;
    if (value.field->kind == FieldKind::Tensor) {
        edits.tensors.insert(scene().namesOfTensor(value).front().path);
        return;
    }
    edits.changed.insert(value.path);
    edits.held.insert(value.path);
}

Document LoadedScene::State::document() const {
    Document result(scene());
    for (const std::string& path : edits.changed)
        result.set(scene(), scene().find(path));
    for (const auto& [path, value] : edits.renderKeys)
        result.set(path, value);
    return result;
}

void LoadedScene::State::reload(Document edited, const std::string& path, std::vector<Override> overrides) {
    std::set<std::string> kept = edits.tensors;
    const std::string replaced = joinPath(splitPath(path)) + ".";
    std::erase_if(kept, [&](const std::string& tensor) { return (tensor + ".").starts_with(replaced); });
    std::filesystem::path file = scene().file;
    if (file == cachedModule) {
        // From now on, names of files are relative to the working folder and not to the cache.
        edited.set("modules", "[" + quoteString(cachedModule.string()) + "]");
        file = "scene.toml";
    }
    load({.file = file,
          .text = edited.text(),
          .overrides = std::move(overrides),
          .isGenerated = isOnStage || scene().origin->source.isGenerated},
         kept);
}

void LoadedScene::State::load(const SceneSource& source, const std::set<std::string>& kept) {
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
    std::set<std::string> stillSet;
    for (const Value& value : kept.empty() ? std::vector<Value>() : loaded.tensorValues()) {
        if (!kept.contains(value.path))
            continue;
        const TensorUse& before = scene().tensors[scene().tensorIndex(scene().find(value.path))];
        loaded.tensors[loaded.tensorIndex(value)].give(*before.given, value.path);
        stillSet.insert(value.path);
    }
    const std::vector<float> asWritten = loaded.parameters;
    install(std::move(loaded));

    static std::atomic<uint64_t> generations = 0;
    generation = ++generations;
    edits.changed.clear();
    edits.renderKeys.clear();
    edits.tensors = std::move(stillSet);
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
        const KernelSource kernels = sceneKernels(*context, scene);
        // Lavapipe compiles on its only queue, so other work would wait for a picture that may never be asked for.
        auto integrator = context->device().info().isSoftware
                              ? nullptr
                              : std::make_unique<PreparedIntegrator>(*context, scene, kernels);
        auto replacement = std::make_unique<Program>(*context, std::move(scene), kernels);
        tools = {.integrator = std::move(integrator)};
        program = std::move(replacement);
    }
    isStale = false;
}

std::optional<std::string> LoadedScene::State::chosenObject(const std::optional<std::string>& name) const {
    return name || !isOnStage || !scene().hasObject("subject") ? name : "subject";
}

Scene LoadedScene::State::settledScene() const {
    Scene copy = scene();
    copy.isStaged = false;
    return copy;
}

GradientLayout::GradientLayout(const Scene& scene, const std::vector<std::string>& paths) {
    std::map<Parameter, size_t> slots;
    std::vector<Value> values;
    for (const std::string& path : std::set(paths.begin(), paths.end())) {
        const Value& value = values.emplace_back(scene.find(path));
        if (value.field->kind == FieldKind::Tensor)
            tensorOfPath_[path] = scene.tensorIndex(value);
        std::vector<size_t>& own = slotsOfPath_[path];
        for (const Parameter& parameter : parametersOf(scene, {value})) {
            if (slots.emplace(parameter, parameters_.size()).second)
                parameters_.push_back(parameter);
            own.push_back(slots.at(parameter));
        }
    }
    tensors_ = tensorsOf(scene, values);
}

Gradient GradientLayout::byPath(const std::vector<double>& derivatives, DeviceTensors& onDevice) const {
    Gradient gradient;
    for (const auto& [path, slots] : slotsOfPath_) {
        std::vector<double>& own = gradient[path];
        for (const size_t slot : slots)
            own.push_back(derivatives[slot]);
    }
    for (const auto& [path, index] : tensorOfPath_) {
        const std::vector<float> entries = onDevice.gradient(index).download<float>(onDevice.count(index));
        gradient[path].assign(entries.begin(), entries.end());
    }
    return gradient;
}

} // namespace isograd
