// Loading, editing and saving a LoadedScene.

#include "api/scene_state.h"
#include "base/hash.h"
#include "io/inputs.h"
#include "io/overrides.h"
#include "io/render_keys.h"
#include "io/shader_output.h"
#include "io/tensor_files.h"
#include "platform/files.h"
#include "scene/path.h"

namespace isograd {

namespace fs = std::filesystem;

LoadedScene::LoadedScene(std::unique_ptr<State> state) : state_(std::move(state)) {}

LoadedScene::LoadedScene(const Engine& engine, const fs::path& file, const std::vector<std::string>& overrides)
    : state_(guarded([&] {
          SceneSource source{.file = file};
          for (const std::string& text : overrides)
              source.overrides.push_back(parseOverride(text));
          return std::make_unique<State>(EngineAccess::context(engine), source);
      })) {}

LoadedScene LoadedScene::load(const Engine& engine, const SceneSource& source, const Monitor& monitor) {
    return LoadedScene(
        guarded(monitor, [&] { return std::make_unique<State>(EngineAccess::context(engine), source); }));
}

LoadedScene LoadedScene::fromText(const Engine& engine, const std::string& toml, const fs::path& file) {
    return load(engine, {file, toml});
}

LoadedScene LoadedScene::fromSlang(const Engine& engine, const std::string& slang, const std::string& type,
                                   const Monitor& monitor) {
    // Equal source gets an equal name, so that its kernels are found again.
    const fs::path module = guarded([&] {
        const fs::path& cache = EngineAccess::context(engine)->compiler().cache();
        if (cache.empty())
            throw SystemError("Slang source is kept in the cache, and there is none; set XDG_CACHE_HOME");
        fs::path file = cache / "sources" / hashHex(slang) / "source.slang";
        fs::create_directories(file.parent_path());
        writeFile(file, slang);
        return file;
    });
    LoadedScene scene = load(engine, {.file = module, .stagedType = type}, monitor);
    scene.state_->cachedModule = module;
    return scene;
}

LoadedScene::LoadedScene(LoadedScene&&) noexcept = default;
LoadedScene& LoadedScene::operator=(LoadedScene&&) noexcept = default;
LoadedScene::~LoadedScene() = default;

std::vector<std::string> LoadedScene::paths(const std::string& under) const {
    return guarded([&] {
        std::vector<std::string> found;
        for (const Value& value : state_->scene().valuesUnder(under)) {
            if (!value.field->isFile())
                found.push_back(value.path);
        }
        return found;
    });
}

std::vector<double> LoadedScene::get(const std::string& path) const {
    return guarded([&] {
        if (isRenderKey(path))
            return getRenderKey(state_->scene().render, path);
        if (state_->scene().find(path).field->kind == FieldKind::Tensor) {
            const std::vector<float> entries = tensor(path).values;
            return std::vector<double>(entries.begin(), entries.end());
        }
        if (state_->scene().find(path).field->isFile())
            throw InputError(path + ": is a file, not a number");
        const std::span<const float> numbers = state_->scene().get(path);
        return std::vector<double>(numbers.begin(), numbers.end());
    });
}

std::optional<NumberType> LoadedScene::numberType(const std::string& path) const {
    using Kind = NumberType::Kind;
    try {
        if (isRenderKey(path)) {
            const size_t count = get(path).size();
            return NumberType{path == "render.fog" || path == "render.exposure" ? Kind::Float : Kind::Integer,
                              count > 1 ? std::vector{count} : std::vector<size_t>()};
        }
        const Value value = state_->scene().find(path);
        const Field& field = *value.field;
        if (field.isFile())
            return std::nullopt;
        if (const Scene& scene = state_->scene(); field.kind == FieldKind::Tensor)
            return NumberType{Kind::Float, shapeOf(scene, scene.tensors[scene.tensorIndex(value)]),
                              scene.namesOfTensor(value).front().word, true};
        NumberType type{field.kind == FieldKind::Float  ? Kind::Float
                        : field.kind == FieldKind::Bool ? Kind::Bool
                                                        : Kind::Integer};
        type.offset = value.word;
        const bool isWholeArray = field.length > 0 && splitPath(value.path).back() == field.name;
        if (isWholeArray)
            type.shape.push_back(value.count / field.components);
        if (field.components > 1 && (isWholeArray || value.count > 1))
            type.shape.push_back(field.components);
        return type;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

std::optional<std::string> LoadedScene::text(const std::string& path) const {
    return guarded([&] {
        const Document document = state_->document();
        return path.empty() ? document.text() : document.get(path);
    });
}

void LoadedScene::set(const std::string& path, double number) {
    set(path, std::vector{number});
}

void LoadedScene::set(const std::string& path, const std::vector<double>& numbers) {
    guarded([&] {
        Scene& scene = state_->program->edit();
        if (isRenderKey(path)) {
            state_->edits.renderKeys[path] = setRenderKey(scene.render, path, numbers);
            state_->edits.held.insert(path);
            state_->isStale |= path == "render.fog";
            return;
        }
        const Value value = scene.find(path);
        scene.set(value, std::vector<float>(numbers.begin(), numbers.end()));
        state_->noteChange(value);
    });
}

TensorValues LoadedScene::tensor(const std::string& path) const {
    return guarded([&] {
        const size_t index = state_->scene().tensorIndex(state_->scene().find(path));
        const auto& given = state_->scene().tensors[index].given;
        return given ? *given : state_->upToDate().tensors().download(index);
    });
}

void LoadedScene::setTensor(const std::string& path, TensorValues values) {
    guarded([&] {
        Scene& scene = state_->program->edit();
        const Value value = scene.find(path);
        scene.tensors[scene.tensorIndex(value)].give(std::move(values), value.path);
        state_->noteChange(value);
    });
}

void LoadedScene::replace(const std::string& path, const std::string& toml, const Monitor& monitor) {
    guarded(monitor, [&] { state_->reload(state_->document(), path, {{path, toml, "setting"}}); });
}

void LoadedScene::remove(const std::string& path, const Monitor& monitor) {
    guarded(monitor, [&] {
        Document document = state_->document();
        document.remove(path);
        state_->reload(std::move(document), path);
    });
}

struct LoadedScene::Snapshot::Data {
    Scene scene;
    SceneEdits edits;
    uint64_t generation = 0;
    const State* owner = nullptr;
};

LoadedScene::Snapshot LoadedScene::snapshot() const {
    Snapshot snapshot;
    snapshot.data_ = std::make_shared<Snapshot::Data>(
        Snapshot::Data{state_->scene(), state_->edits, state_->generation, state_.get()});
    return snapshot;
}

void LoadedScene::restore(const Snapshot& snapshot) {
    guarded([&] {
        if (!snapshot.data_ || snapshot.data_->owner != state_.get())
            throw InputError("a scene can only go back to a snapshot of its own");
        const Scene& then = snapshot.data_->scene;
        const bool isSameText = snapshot.data_->generation == state_->generation;
        if (!isSameText)
            state_->install(then);
        // A new program aims the stage's camera anew, so the numbers are put back in either case.
        Scene& now = state_->program->edit();
        state_->isStale |= now.parameters != then.parameters || now.render.fog != then.render.fog ||
                           !std::ranges::equal(now.tensors, then.tensors, {}, &TensorUse::given, &TensorUse::given);
        now.tensors = then.tensors;
        now.parameters = then.parameters;
        now.render = then.render;
        state_->edits = snapshot.data_->edits;
        state_->generation = snapshot.data_->generation;
    });
}

void LoadedScene::setTime(double seconds) {
    guarded([&] {
        state_->program->edit().setTime(static_cast<float>(seconds));
        state_->edits.time = static_cast<float>(seconds);
        state_->edits.held.clear();
        state_->isStale = true;
    });
}

void LoadedScene::save(const fs::path& file) const {
    guarded([&] {
        const Scene& scene = state_->scene();
        if (isShaderFile(file)) {
            const ShaderOutput shader(file, scene);
            requireNotAnInput(file, inputsOf(scene));
            writeFile(file, shader.bytes(scene));
            return;
        }
        Document document = state_->document();
        const std::vector<std::string> tensors(state_->edits.tensors.begin(), state_->edits.tensors.end());
        if (state_->cachedModule.empty() || scene.modules != std::vector{state_->cachedModule}) {
            saveWithTensors(file, std::move(document), scene, scene, tensors);
            return;
        }
        // The cache may be cleared, so the saved scene must not need it.
        const fs::path module = fs::path(file).replace_extension(".slang");
        const std::string slang = readFile(state_->cachedModule);
        if (module == file || (fs::exists(module) && readFile(module) != slang))
            throw InputError(module.string() +
                             ": the scene's Slang source would replace this file; choose another name");
        requireNotAnInput(file, filesUsedBy(scene));
        requireWritable(file);
        document.rebase(scene, file.parent_path());
        document.set("modules", "[" + quoteString(module.filename().string()) + "]");
        storeHeldMeshes(document, file, scene);
        for (const std::string& path : tensors)
            storeTensor(document, file, scene, path);
        writeFile(module, slang);
        writeFile(file, document.text());
    });
}

void LoadedScene::requireOutput(const fs::path& file) const {
    guarded([&] {
        requireWritable(file);
        requireNotAnInput(file, inputsOf(state_->scene()));
    });
}

} // namespace isograd
