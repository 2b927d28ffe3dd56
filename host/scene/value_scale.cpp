#include "scene/value_scale.h"

#include "compiler/catalog.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace isograd {
namespace {

constexpr double kLargeTurnDegrees = 25;
constexpr float kSmallTurnDegrees = 0.5F;
constexpr float kSmallFraction = 0.005F;

bool declares(const Layout& type, const Value& value) {
    return type.field(value.field->name) == value.field;
}

bool hasAttribute(const Scene& scene, const Value& value, std::string_view name) {
    return std::ranges::any_of(scene.layouts, [&](const auto& type) {
        return declares(*type, value) &&
               scene.catalog->findBySlangName(type->structName)->field(value.field->name)->attribute(name) != nullptr;
    });
}

bool holds(uint32_t firstWord, uint32_t count, const Value& value) {
    return value.word >= firstWord && value.word < firstWord + count;
}

float largestMagnitude(std::span<const float> numbers) {
    float largest = 0;
    for (const float number : numbers)
        largest = std::max(largest, std::abs(number));
    return largest;
}

/// The point that the value is part of, if it belongs to the camera or to a light and so lies in the world's frame.
std::optional<glm::vec3> worldPointOf(const Scene& scene, const Value& value) {
    if (value.field->components != 3 || value.field->length != 0 || !hasAttribute(scene, value, "Position"))
        return std::nullopt;
    std::vector<Record> records = {scene.camera};
    for (const Light& light : scene.lights)
        records.push_back(light.record);
    for (const Record& record : records)
        if (declares(*record.layout, value) && holds(record.word(), record.layout->words, value))
            return scene.getFloat3(record, value.field->name);
    return std::nullopt;
}

float magnitudeOf(const Scene& scene, const Value& value, const SceneExtent& extent) {
    // A far camera or light must move far to matter. Where the world's origin lies says nothing.
    if (const std::optional<glm::vec3> point = worldPointOf(scene, value)) {
        const glm::vec3 away = *point - extent.middle;
        return largestMagnitude(std::array{away.x, away.y, away.z});
    }
    // Another component of a vector often tells the size where this one is zero.
    float magnitude = 0;
    for (const Value& whole : scene.fit->parameters)
        if (holds(whole.word, whole.count, value))
            magnitude = std::max(magnitude, largestMagnitude(scene.get(whole)));
    return magnitude;
}

} // namespace

bool isObjectPosition(const Scene& scene, const Value& value) {
    return declares(*scene.placementType, value) && hasAttribute(scene, value, "Position");
}

double largeChange(const Scene& scene, const Value& value, const SceneExtent& extent) {
    if (hasAttribute(scene, value, "Rotation"))
        return kLargeTurnDegrees;
    if (isObjectPosition(scene, value))
        return extent.typicalSize;
    // Any other field may be a length, so it gets the most generous reading.
    const double byRange = value.range ? (value.range->high - value.range->low) / 8 : 0;
    return std::max<double>(
        {magnitudeOf(scene, value, extent), byRange, value.isColor ? 0.25 : 0.5 * extent.typicalSize});
}

float smallChange(const Scene& scene, const Value& value, float typicalSize) {
    if (hasAttribute(scene, value, "Rotation"))
        return kSmallTurnDegrees;
    const float magnitude = largestMagnitude(scene.get(value));
    // The size of a coordinate says only where the origin is.
    if (hasAttribute(scene, value, "Position") || magnitude == 0)
        return kSmallFraction * (value.isColor ? 1 : typicalSize);
    return 2 * kSmallFraction * magnitude;
}

} // namespace isograd
