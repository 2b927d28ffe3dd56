#include "io/numbers.h"
#include "io/origin.h"
#include "io/read_keys.h"
#include "io/read_tables.h"
#include "io/tree.h"
#include "isograd/error.h"
#include "scene/path.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

constexpr Interval kDurationLimits = {0, 1e6F};
constexpr Interval kFpsLimits = {0.001F, 1000};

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
    if (value.field->isFile())
        path.fail("a file's name cannot be animated");
    if (value.field->kind == FieldKind::Tensor)
        path.fail("a tensor cannot be animated");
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
    readChoice(table, "interpolation", std::array{"linear", "smooth", "step"}, keys.interpolation);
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

/// Whether keys move what is at this path. An orbit starts from the scene's value, and so follows an override.
bool isKeyed(const std::string& path, const Track& track, const Scene& scene) {
    if (!std::holds_alternative<Keys>(track.motion))
        return false;
    if (const auto* setting = std::get_if<float RenderSettings::*>(&track.target))
        return path == (*setting == &RenderSettings::fog ? "render.fog" : "render.exposure");
    try {
        const Value given = scene.find(path);
        const auto& moved = std::get<Value>(track.target);
        return given.word < moved.word + moved.count && moved.word < given.word + given.count;
    } catch (const InputError&) {
        return false; // It is a setting, or a later override has replaced it.
    }
}

/// Adds the paths of the numbers that a value spells out.
void listNumbers(const Node& value, const std::string& path, std::vector<std::string>& paths) {
    if (value.kind == Node::Kind::Number || value.kind == Node::Kind::Bool)
        paths.push_back(path);
    for (size_t i = 0; const Node& child : value.children)
        listNumbers(child, joinPath(path, value.isArray() ? std::to_string(i++) : child.key), paths);
}

std::string findClash(const std::vector<Track>& tracks, const Scene& scene) {
    for (const Override& override : scene.origin->source.overrides) {
        std::vector<std::string> paths;
        if (const std::vector<std::string> keys = splitPath(override.path); keys.front() != "animation")
            listNumbers(parseOverrideValue(override.value), joinPath(keys), paths);
        for (const std::string& path : paths) {
            for (size_t i = 0; i < tracks.size(); ++i) {
                if (isKeyed(path, tracks[i], scene))
                    return fmt::format("{0}: {1} {2}={3}: this is animated, so animation.tracks.{4} would undo it. Set "
                                       "animation.tracks.{4}.keys, or also set animation.tracks=[] for a still scene",
                                       scene.name(), override.origin, override.path, override.value, i);
            }
        }
    }
    return {};
}

} // namespace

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
    animation.clash = findClash(animation.tracks, scene);
    return animation;
}

void addClocks(Scene& scene) {
    constexpr float kDefaultSeconds = 10;
    const auto hasClock = [](const auto& layout) {
        return std::ranges::any_of(layout->fields, [](const Field& field) { return field.timeRate != 0; });
    };
    if (std::ranges::none_of(scene.layouts, hasClock))
        return;
    Animation& animation = scene.animation ? *scene.animation : scene.animation.emplace();
    animation.duration = animation.duration > 0 ? animation.duration : kDefaultSeconds;
    // They come last, so that messages count the scene's own tracks rightly.
    const std::vector<Track> own = animation.tracks;
    for (const Value& value : scene.valuesUnder("")) {
        const auto moves = [&](const Track& track) {
            const Value* moved = std::get_if<Value>(&track.target);
            return moved != nullptr && moved->field == value.field && moved->word - value.word < value.count;
        };
        if (const std::span<const float> start = scene.get(value);
            value.field->timeRate != 0 && std::ranges::none_of(own, moves))
            animation.tracks.push_back({value, Clock{{start.begin(), start.end()}, value.field->timeRate}});
    }
}

} // namespace isograd
