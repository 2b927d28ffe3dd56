#include "program/emitter_table.h"

#include "compiler/catalog.h"

#include <numeric>

namespace isograd {
namespace {

/// Each light, and the sky, is chosen with a weight of 1. So are area lights on average, up to this sum for them all.
constexpr size_t kMostAreaLightWeight = 4;

/// A guess at an emission's brightness. A poor one costs noise, never correctness.
double brightness(const Scene& scene, const Record& texture) {
    const char* name = texture.layout->isConstantTexture ? "color" : "scale";
    const Field* field = texture.layout->field(name);
    if (field == nullptr || field->kind != FieldKind::Float || field->components != 3)
        return 1;
    return largest(glm::abs(scene.getFloat3(texture, name)));
}

bool isSkySampled(const Scene& scene) {
    const TypeInfo* type = scene.catalog->find(scene.environment.layout->sceneName);
    return type != nullptr && std::ranges::count(type->methods, "isSampled") > 0;
}

EmitterEntry areaLightEntry(size_t index, const PlacedObject& object, float margin) {
    const Transform& transform = object.transform;
    const glm::vec3 scale = glm::abs(transform.scale);
    glm::vec3 half = 0.5F * scale * object.shape.box.size();
    half += margin + 1e-5F * largest(half);
    const bool isSphere = object.shape.isRound && smallest(scale) > 0.9F * largest(scale);
    return {.object = static_cast<int32_t>(index),
            .center = transform.worldFromObject(object.shape.box.center()),
            .isSphere = isSphere ? 1U : 0U,
            .axisX = {transform.rotation[0], isSphere ? largest(half) : half.x},
            .axisY = {transform.rotation[1], half.y},
            .axisZ = {transform.rotation[2], half.z}};
}

/// Vose's alias method: each column keeps its own emitter up to a threshold, and gives the rest to one other.
void fillAliasTable(std::vector<EmitterEntry>& emitters, const std::vector<double>& weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<double> height(weights.size());
    std::vector<uint32_t> under;
    std::vector<uint32_t> over;
    for (uint32_t i = 0; i < weights.size(); ++i) {
        const double probability = total > 0 ? weights[i] / total : 0;
        emitters[i].probability = static_cast<float>(probability);
        emitters[i].alias = i;
        height[i] = probability * static_cast<double>(weights.size());
        (height[i] < 1 ? under : over).push_back(i);
    }
    while (!under.empty() && !over.empty()) {
        const uint32_t column = under.back();
        const uint32_t donor = over.back();
        under.pop_back();
        emitters[column].aliasThreshold = static_cast<float>(height[column]);
        emitters[column].alias = donor;
        height[donor] -= 1 - height[column];
        if (height[donor] < 1) {
            over.pop_back();
            under.push_back(donor);
        }
    }
}

} // namespace

std::vector<EmitterEntry> buildEmitterTable(const Scene& scene, std::span<const PlacedObject> objects, float margin) {
    std::vector<EmitterEntry> emitters;
    for (const Light& light : scene.lights)
        emitters.push_back({.lightType = light.record.type, .lightQuad = light.record.quad});
    std::vector<double> weights(emitters.size(), 1);
    emitters.emplace_back();
    weights.push_back(isSkySampled(scene) ? 1 : 0);

    std::vector<double> powers;
    for (size_t i = 0; i < objects.size(); ++i) {
        const std::optional<Record>& emission = scene.objects[i].emission;
        if (!emission)
            continue;
        // An endless area light has no box to sample, and BSDF samples seldom miss it.
        const bool hasBox = objects[i].worldBox.isBounded();
        emitters.push_back(hasBox ? areaLightEntry(i, objects[i], margin)
                                  : EmitterEntry{.object = static_cast<int32_t>(i)});
        powers.push_back(hasBox ? brightness(scene, *emission) * objects[i].worldBox.area() : 0);
    }

    // Half of the area lights' samples go by power, and half evenly, since a faint one may be the nearest.
    const double totalPower = std::accumulate(powers.begin(), powers.end(), 0.0);
    const auto lit = static_cast<size_t>(std::ranges::count_if(powers, [](double power) { return power > 0; }));
    const auto areaLightWeight = static_cast<double>(std::min(lit, kMostAreaLightWeight));
    for (const double power : powers)
        weights.push_back(power > 0 ? areaLightWeight * (power / totalPower + 1 / static_cast<double>(lit)) / 2 : 0);

    fillAliasTable(emitters, weights);
    return emitters;
}

} // namespace isograd
