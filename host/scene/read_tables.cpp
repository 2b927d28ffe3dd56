#include "scene/read_tables.h"

#include "base/error.h"
#include "scene/numbers.h"
#include "scene/path.h"
#include "scene/toml.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>

namespace isograd {
namespace {

constexpr uint32_t kDefaultPathSamples = 64;
constexpr uint32_t kMaxFitSteps = 10'000'000;
constexpr Interval kFogLimits = {0, std::numeric_limits<float>::max()};
constexpr Interval kExposureLimits = {-64, 64};
constexpr Interval kDurationLimits = {0, 1e6F};
constexpr Interval kFpsLimits = {0.001F, 1000};

/// `names` are in the order of the enumerators.
template <typename Enum>
void readChoice(const Node& table, std::string_view key, const std::vector<std::string>& names, Enum& choice) {
    if (const Node* node = table.find(key))
        choice = static_cast<Enum>(node->asChoice(names));
}

void readSize(const Node& size, RenderSettings& render) {
    if (!size.isArray() || size.children.size() != 2)
        size.failKind("a width and a height, such as [640, 360]");
    render.width = size.children[0].asCount(1, kMaxImageSide);
    render.height = size.children[1].asCount(1, kMaxImageSide);
    if (int64_t{render.width} * render.height > kMaxImagePixels)
        size.fail(fmt::format("a picture may have at most {} pixels, and {}x{} is more", kMaxImagePixels, render.width,
                              render.height));
}

/// Runs `lookUp` on the path that a node holds, and blames the node for its errors.
template <typename LookUp>
auto atPath(const Node& node, const LookUp& lookUp) {
    const std::string& path = node.asString();
    try {
        return lookUp(path);
    } catch (const InputError& error) {
        node.fail(error.what());
    }
}

void readFitParameters(const Node& list, const Scene& scene, std::vector<Value>& parameters) {
    for (const Node& node : list.asArray()) {
        std::vector<Value> values = atPath(node, [&](const std::string& path) {
            splitPath(path); // "" would name the whole scene.
            return scene.valuesUnder(path);
        });
        // A table stands for all that can be fitted in it.
        if (values.size() != 1)
            std::erase_if(values, [](const Value& value) { return !value.differentiable; });
        if (values.empty())
            node.fail(fmt::format("{} holds no number that can be fitted", node.text));
        if (values[0].field->kind != FieldKind::Float)
            node.fail(fmt::format("{} is {}, and only floats can be fitted", values[0].path,
                                  values[0].field->kind == FieldKind::Image  ? "a file"
                                  : values[0].field->kind == FieldKind::Bool ? "a boolean"
                                                                             : "an integer"));
        parameters.insert(parameters.end(), values.begin(), values.end());
    }

    // Objects that share a material name the same words. Two values are apart, or one lies within the other.
    std::vector<const Value*> widestFirst;
    widestFirst.reserve(parameters.size());
    for (const Value& value : parameters)
        widestFirst.push_back(&value);
    std::ranges::stable_sort(widestFirst, std::greater(), &Value::count);
    std::vector<bool> isNamed(scene.parameters.size());
    std::set<const Value*> repeats;
    for (const Value* value : widestFirst) {
        if (value->count == 0 || isNamed[value->word])
            repeats.insert(value);
        std::fill_n(isNamed.begin() + value->word, value->count, true);
    }
    std::vector<Value> distinct;
    for (const Value& value : parameters)
        if (!repeats.contains(&value))
            distinct.push_back(value);
    parameters = std::move(distinct);
}

void readViewCamera(const Node& replacements, const Node* sceneCamera, RecordReader& records, const Scene& scene,
                    FitView& view) {
    // Copies keep their parents, so errors name the lines that the keys came from.
    Node merged = replacements;
    for (const Node& key : sceneCamera != nullptr ? std::span(sceneCamera->children) : std::span<const Node>())
        if (replacements.find(key.key) == nullptr)
            merged.children.push_back(key);
    view.camera = readCamera(&merged, merged, records, scene);
    if (view.camera.layout != scene.camera.layout)
        replacements.fail(fmt::format("a view's camera must be a {}, as the scene's is", scene.camera.layout->name));
    for (const Field& field : view.camera.layout->fields)
        for (uint32_t i = 0; replacements.find(field.name) == nullptr && i < field.words(); ++i)
            view.inheritedWords.push_back(field.offset + i);
}

/// What a track moves, as a field, whether or not it is in the parameter buffer.
struct Moved {
    Field field;
    std::vector<float> numbers;
    bool isNeverZero = false;
};

Moved readTarget(const Node& path, const Scene& scene, Track& track) {
    if (path.asString() == "render.fog") {
        track.target = &RenderSettings::fog;
        return {{.limits = kFogLimits}, {scene.render.fog}};
    }
    if (path.text == "render.exposure") {
        track.target = &RenderSettings::exposure;
        return {{.limits = kExposureLimits}, {scene.render.exposure}};
    }
    const Value value = atPath(path, [&](const std::string& text) { return scene.find(text); });
    if (value.field->kind == FieldKind::Image)
        path.fail("a file's name cannot be animated");
    track.target = value;
    const uint32_t components = std::min(value.count, value.field->components);
    const std::span<const float> numbers = scene.get(value);
    return {{.kind = value.field->kind,
             .components = components,
             .length = value.count > components ? value.count / components : 0,
             .limits = value.limits,
             .isColor = value.isColor},
            {numbers.begin(), numbers.end()},
            value.isNeverZero};
}

Keys readKeys(const Node& table, const Moved& moved) {
    table.asTable({"times", "values", "interpolation"});
    Keys keys;
    readChoice(table, "interpolation", {"linear", "smooth", "step"}, keys.interpolation);
    if (moved.field.kind == FieldKind::Bool)
        keys.interpolation = Interpolation::Step;
    for (const Node& time : table.require("times", "[0, 1]").asArray()) {
        keys.times.push_back(time.asNumber());
        if (keys.times.size() > 1 && keys.times.back() <= keys.times[keys.times.size() - 2])
            time.fail("each time must be later than the one before");
    }
    const Node& values = table.require("values", "[0.5, 1]");
    if (values.asArray().size() != keys.times.size() || keys.times.empty())
        values.fail(
            fmt::format("there must be one value for each time, and at least one; there are {} times and {} values",
                        keys.times.size(), values.children.size()));
    for (const Node& value : values.children) {
        std::vector<float>& numbers = keys.values.emplace_back(moved.numbers);
        readNumericField(value, moved.field, moved.field.limits, numbers);
        for (size_t i = 0; moved.isNeverZero && i < numbers.size(); ++i)
            if (!std::isnormal(numbers[i]) || std::signbit(numbers[i]) != std::signbit(keys.values[0][i]))
                value.fail("a scale must not be zero, or pass through zero");
    }
    return keys;
}

Orbit readOrbit(const Node& table, const Moved& moved) {
    table.asTable({"center", "centre", "axis", "period"});
    if (moved.field.kind != FieldKind::Float || moved.field.components != 3 || moved.field.length != 0 ||
        moved.isNeverZero)
        table.fail("only a point or a direction, of three numbers, can orbit");
    Orbit orbit{.start = {moved.numbers[0], moved.numbers[1], moved.numbers[2]}};
    for (const Node& key : table.children) {
        if (key.key == "period")
            continue;
        glm::vec3& vector = key.key == "axis" ? orbit.axis : orbit.center;
        std::array numbers = {vector.x, vector.y, vector.z};
        readVector(key, FieldKind::Float, std::nullopt, numbers);
        vector = {numbers[0], numbers[1], numbers[2]};
        if (orbit.axis == glm::vec3(0))
            key.fail("must not be zero");
    }
    const Node& period = table.require("period", "8");
    orbit.period = period.asNumber();
    if (!std::isnormal(orbit.period))
        period.fail("must not be zero");
    return orbit;
}

} // namespace

RenderSettings readRender(const Node& table) {
    table.asTable({"size", "integrator", "samples", "bounces", "seed", "normals", "filtering", "intersection", "fog",
                   "exposure", "tone"});
    RenderSettings render;
    readChoice(table, "integrator", kIntegratorNames, render.integrator);
    readChoice(table, "normals", kNormalsNames, render.normals);
    readChoice(table, "filtering", kFilteringNames, render.filtering);
    readChoice(table, "intersection", kIntersectionNames, render.intersection);
    readChoice(table, "tone", kToneNames, render.tone);
    if (render.integrator == Integrator::Path)
        render.samples = kDefaultPathSamples;
    if (const Node* size = table.find("size"))
        readSize(*size, render);
    if (const Node* samples = table.find("samples"))
        render.samples = samples->asCount(1, kMaxSamples);
    if (const Node* bounces = table.find("bounces"))
        render.bounces = bounces->asCount(0, kMaxBounces);
    if (const Node* seed = table.find("seed"))
        render.seed = seed->asCount(0, std::numeric_limits<uint32_t>::max());
    if (const Node* fog = table.find("fog"))
        render.fog = fog->asNumber(FieldKind::Float, kFogLimits);
    if (const Node* exposure = table.find("exposure"))
        render.exposure = exposure->asNumber(FieldKind::Float, kExposureLimits);
    return render;
}

Comparison readCompare(const Node& table) {
    table.asTable({"path", "values"});
    const Node& path = table.require("path", R"("render.normals")");
    atPath(path, splitPath);
    const Node& values = table.require("values", R"(["autodiff", "differences"])");
    if (values.asArray().empty() || values.children.size() > kMaxStrips)
        values.failKind(fmt::format("from 1 to {} values", kMaxStrips));

    Comparison comparison{.path = path.text,
                          .origin = values.line == 0 ? "[compare]" : fmt::format("[compare] on line {},", values.line)};
    for (const Node& value : values.children) {
        const bool isWord = value.isString() && value.text.find_first_of("[{\"'") != 0 && !parseValue(value.text);
        comparison.values.push_back(isWord ? value.text : value.toToml());
    }
    return comparison;
}

void readFit(const Node& table, const Node* camera, RecordReader& records, Scene& scene) {
    table.asTable({"parameters", "views", "steps", "samples"});
    const Node& parameters = table.require("parameters", R"(["objects.ball.position"])");
    FitSettings& fit = scene.fit.emplace(FitSettings{.location = parameters.location()});
    if (const Node* steps = table.find("steps"))
        fit.steps = steps->asCount(0, kMaxFitSteps);
    if (const Node* samples = table.find("samples"))
        fit.samples = samples->asCount(1, kMaxSamples);

    const Node* views = table.find("views");
    if (views != nullptr && !views->isArray())
        views->failKind("a table for each view, headed [[fit.views]]");
    for (const Node& node : views != nullptr ? std::span(views->children) : std::span<const Node>()) {
        node.asTable({"image", "mask", "match", "camera"});
        FitView view{.image = readFileName(node.require("image", R"("front.exr")"), scene),
                     .camera = scene.camera,
                     .location = node.location()};
        if (const Node* mask = node.find("mask"))
            view.mask = readFileName(*mask, scene);
        readChoice(node, "match", {"both", "colors", "outline"}, view.match);
        if (const Node* replacements = node.find("camera"); replacements != nullptr && !replacements->asTable().empty())
            readViewCamera(*replacements, camera, records, scene, view);
        fit.views.push_back(std::move(view));
    }
    // A view's camera can be fitted too, so the views come first.
    readFitParameters(parameters, scene, fit.parameters);
}

Animation readAnimation(const Node& table, const Scene& scene) {
    table.asTable({"duration", "fps", "tracks"});
    Animation animation;
    const Node* tracks = table.find("tracks");
    if (tracks != nullptr && (!tracks->isArray() || tracks->children.size() > kMaxTracks))
        tracks->failKind(fmt::format("at most {} tables, each headed [[animation.tracks]]", kMaxTracks));
    for (const Node& node : tracks != nullptr ? std::span(tracks->children) : std::span<const Node>()) {
        node.asTable({"path", "keys", "orbit"});
        Track& track = animation.tracks.emplace_back();
        const Moved moved = readTarget(node.require("path", R"("camera.position")"), scene, track);
        const Node* keys = node.find("keys");
        const Node* orbit = node.find("orbit");
        if ((keys == nullptr) == (orbit == nullptr))
            node.fail("a track needs either keys = { times = [...], values = [...] } or orbit = { period = 8 }");
        if (keys != nullptr)
            animation.duration =
                std::max(animation.duration, track.motion.emplace<Keys>(readKeys(*keys, moved)).times.back());
        else
            animation.duration =
                std::max(animation.duration, std::abs(track.motion.emplace<Orbit>(readOrbit(*orbit, moved)).period));
    }
    if (const Node* duration = table.find("duration"))
        animation.duration = duration->asNumber(FieldKind::Float, kDurationLimits);
    if (const Node* fps = table.find("fps"))
        animation.fps = fps->asNumber(FieldKind::Float, kFpsLimits);
    if (animation.duration * animation.fps > kMaxFrames)
        table.fail(
            fmt::format("an animation may have at most {} frames; give a shorter duration or a lower fps", kMaxFrames));
    return animation;
}

} // namespace isograd
