#include "api/boundary.h"
#include "base/text.h"
#include "fit/differentiator.h"
#include "program/load.h"
#include "render/renderer.h"
#include "scene/document.h"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace isograd {
namespace {

/// `[render]` is not in the parameter buffer, so `Scene::find` does not know it.
bool isRenderSetting(const std::string& path) {
    return path.starts_with("render.");
}

std::vector<double> renderSetting(const RenderSettings& render, const std::string& path) {
    const auto whole = [](auto... numbers) { return std::vector{static_cast<double>(numbers)...}; };
    const std::map<std::string, std::vector<double>> settings{{"render.size", whole(render.width, render.height)},
                                                              {"render.samples", whole(render.samples)},
                                                              {"render.bounces", whole(render.bounces)},
                                                              {"render.seed", whole(render.seed)},
                                                              {"render.fog", {render.fog}},
                                                              {"render.exposure", {render.exposure}}};
    std::vector<std::string> names;
    for (const auto& [name, numbers] : settings) {
        if (name == path)
            return numbers;
        names.push_back(name);
    }
    throw InputError(fmt::format("{} is no number of the scene{}", path, didYouMean(path, names)));
}

} // namespace

struct LoadedScene::State {
    State(std::shared_ptr<Context> engine, const SceneSource& source) : context(std::move(engine)) { load(source); }

    const Scene& scene() const { return program->scene(); }

    /// The scene as it is now.
    Document document() const {
        Document result(scene());
        for (const std::string& path : edited)
            result.set(scene(), scene().find(path));
        return result;
    }

    void load(const SceneSource& source) {
        Scene loaded = loadScene(*context, source);
        const std::vector<float> still = loaded.parameters;
        loaded.setTime(time);
        for (const std::string& path : held) {
            try {
                const Value value = loaded.find(path);
                std::copy_n(still.begin() + value.word, value.count, loaded.parameters.begin() + value.word);
            } catch (const InputError&) {
                continue; // It went with what has been replaced.
            }
        }
        const std::vector<float> asWritten = loaded.parameters;
        if (!program || !program->adopt(loaded)) {
            auto replacement = std::make_unique<Program>(*context, std::move(loaded));
            renderer.reset();
            differentiator.reset();
            program = std::move(replacement);
        }
        edited.clear();
        isStale = false;
        if (!scene().isStaged)
            return;
        // The program has arranged the stage around its subject.
        for (const Value& value : scene().valuesUnder("")) {
            if (!std::ranges::equal(scene().get(value), std::span(asWritten).subspan(value.word, value.count)))
                edited.insert(value.path);
        }
    }

    Program& upToDate() {
        if (isStale)
            program->refresh();
        isStale = false;
        return *program;
    }

    /// Runs `pass` with a differentiator for these parameters.
    template <typename Pass>
    auto differentiate(const std::vector<Parameter>& wanted, Pass pass) {
        if (scene().render.integrator != Integrator::Path)
            throw InputError("derivatives are those of the path tracer's picture; set render.integrator to 'path'");
        // While the old one lives, a new one shares its pipelines.
        std::unique_ptr<Differentiator> old;
        if (!differentiator || wanted != parameters) {
            old = std::exchange(differentiator, std::make_unique<Differentiator>(upToDate(), wanted));
            parameters = wanted;
        }
        auto result = pass(*differentiator, GradientRequest{View::of(upToDate()), {0, scene().render.samples}});
        warnings = gradientWarnings(*differentiator);
        // What it warns of adds up from call to call, so the next call needs a new one.
        if (!warnings.empty())
            parameters.clear();
        return result;
    }

    std::shared_ptr<Context> context;
    std::unique_ptr<Program> program;
    std::unique_ptr<Renderer> renderer;
    std::unique_ptr<Differentiator> differentiator;
    std::vector<Parameter> parameters;

    float time = 0;
    /// Paths whose numbers differ from those that the scene's source gives.
    std::set<std::string> edited;
    /// Paths that were set since the time was. Loading again must not let the animation undo them.
    std::set<std::string> held;
    /// The device has not seen the latest numbers.
    bool isStale = false;
    std::vector<std::string> warnings;
};

LoadedScene::LoadedScene(std::unique_ptr<State> state) : state_(std::move(state)) {}

LoadedScene::LoadedScene(const Engine& engine, const std::filesystem::path& file,
                         const std::vector<std::string>& overrides)
    : state_(guarded([&] {
          SceneSource source{.file = file};
          for (const std::string& text : overrides)
              source.overrides.push_back(parseOverride(text));
          return std::make_unique<State>(engine.state_, source);
      })) {}

LoadedScene LoadedScene::fromText(const Engine& engine, const std::string& toml, const std::filesystem::path& file) {
    return LoadedScene(guarded([&] { return std::make_unique<State>(engine.state_, SceneSource{file, toml}); }));
}

LoadedScene::LoadedScene(LoadedScene&&) noexcept = default;
LoadedScene& LoadedScene::operator=(LoadedScene&&) noexcept = default;
LoadedScene::~LoadedScene() = default;

std::vector<std::string> LoadedScene::paths(const std::string& under) const {
    return guarded([&] {
        std::vector<std::string> found;
        for (const Value& value : state_->scene().valuesUnder(under)) {
            if (value.field->kind != FieldKind::Image)
                found.push_back(value.path);
        }
        return found;
    });
}

std::vector<double> LoadedScene::get(const std::string& path) const {
    return guarded([&] {
        if (isRenderSetting(path))
            return renderSetting(state_->scene().render, path);
        const std::span<const float> numbers = state_->scene().get(path);
        return std::vector<double>(numbers.begin(), numbers.end());
    });
}

void LoadedScene::set(const std::string& path, double number) {
    set(path, std::vector{number});
}

void LoadedScene::set(const std::string& path, const std::vector<double>& numbers) {
    if (isRenderSetting(path)) {
        const std::string list = fmt::format("{}", fmt::join(numbers, ", "));
        replace(path, numbers.size() == 1 ? list : "[" + list + "]");
        return;
    }
    guarded([&] {
        const Value value = state_->scene().find(path);
        state_->program->edit().set(value, std::vector<float>(numbers.begin(), numbers.end()));
        state_->edited.insert(value.path);
        state_->held.insert(value.path);
        state_->isStale = true;
    });
}

void LoadedScene::replace(const std::string& path, const std::string& toml) {
    guarded([&] { state_->load({state_->scene().source.file, state_->document().text(), {{path, toml, "setting"}}}); });
}

void LoadedScene::setTime(double seconds) {
    guarded([&] {
        state_->program->edit().setTime(static_cast<float>(seconds));
        state_->time = static_cast<float>(seconds);
        state_->held.clear();
        state_->isStale = true;
    });
}

void LoadedScene::save(const std::filesystem::path& file) const {
    guarded([&] { state_->document().save(file, state_->scene()); });
}

Pixels LoadedScene::render() {
    return guarded([&] {
        const Program& program = state_->upToDate();
        if (!state_->renderer)
            state_->renderer = std::make_unique<Renderer>(program);
        state_->renderer->render();
        state_->warnings = renderWarnings(state_->renderer->statistics());
        return toPixels(state_->renderer->download());
    });
}

Pixels LoadedScene::toneMapped(const Pixels& picture) const {
    return guarded(
        [&] { return toPixels(isograd::toneMapped(toImage(picture), state_->scene().render.toneMapping())); });
}

Pixels LoadedScene::derivative(const std::string& path) {
    return guarded([&] {
        const Scene& scene = state_->scene();
        return state_->differentiate(parametersOf(scene, {scene.find(path)}),
                                     [](Differentiator& differentiator, const GradientRequest& request) {
                                         return toPixels(differentiator.forward(request).derivative);
                                     });
    });
}

Gradient LoadedScene::gradient(const std::vector<std::string>& paths, const Pixels& weights) {
    return guarded([&] {
        const Scene& scene = state_->scene();
        const Image image = toImage(weights);
        if (get("render.size") != std::vector<double>{1.0 * weights.width, 1.0 * weights.height})
            throw InputError(fmt::format("the weights have {}x{} pixels, and the picture {}x{}", weights.width,
                                         weights.height, scene.render.width, scene.render.height));

        // Paths may overlap, and a number can be only one parameter.
        std::map<Parameter, size_t> slots;
        std::vector<Parameter> parameters;
        std::map<std::string, std::vector<size_t>> slotsOfPath;
        for (const std::string& path : std::set(paths.begin(), paths.end())) {
            for (const Parameter& parameter : parametersOf(scene, {scene.find(path)})) {
                if (slots.emplace(parameter, parameters.size()).second)
                    parameters.push_back(parameter);
                slotsOfPath[path].push_back(slots.at(parameter));
            }
        }
        Gradient result;
        if (parameters.empty())
            return result;
        const std::vector<double> derivatives =
            state_->differentiate(parameters, [&](Differentiator& differentiator, const GradientRequest& request) {
                return differentiator.reverse(request, image);
            });
        for (const auto& [path, own] : slotsOfPath) {
            for (const size_t slot : own)
                result[path].push_back(derivatives[slot]);
        }
        return result;
    });
}

std::vector<std::string> LoadedScene::warnings() const {
    return state_->warnings;
}

} // namespace isograd
