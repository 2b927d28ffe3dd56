#include "program/casters.h"

#include "compiler/catalog.h"

#include <glm/geometric.hpp>

#include <map>

namespace isograd {
namespace {

/// Paths find a larger area light by themselves often enough.
constexpr float kSmallLightShare = 0.1F;

/// What a material's attributes say about its specular lobes.
struct Smoothness {
    bool mayBeMirror = true;
    /// Null unless the material has a roughness that is one number.
    const Field* roughness = nullptr;
    const Field* ior = nullptr;

    static Smoothness of(const Scene& scene, const Layout& layout) {
        const TypeInfo& type = *scene.catalog->findBySlangName(layout.structName);
        Smoothness found{.mayBeMirror = type.attribute("NoMirror") == nullptr};
        for (const FieldInfo& info : type.fields) {
            const Attribute* attribute = info.attribute("Roughness");
            const Field* field = layout.field(info.name);
            if (attribute == nullptr || field == nullptr)
                continue;
            if (field->kind == FieldKind::Float || (field->isTexture() && field->layout->isConstantTexture))
                found.roughness = field;
            found.ior = attribute->strings.empty() ? nullptr : layout.field(attribute->strings.front());
        }
        return found;
    }

    bool mayCast(const Scene& scene, const Record& material, const ObjectEntry& entry) const {
        const auto number = [&](const Field* field) { return scene.parameters[material.word() + field->offset]; };
        // Rough glass is clear in a liquid of its own index.
        const bool mayVanish =
            ior != nullptr && (std::abs(number(ior) - 1) < 2e-3F || (entry.flags & kMayTouchMedium) != 0);
        return mayBeMirror && (roughness == nullptr || number(roughness) <= 0 || mayVanish);
    }
};

Caster casterOf(size_t index, const PlacedObject& object, const Aabb& bounds, float typicalSize) {
    const glm::vec3 middle = bounds.isEmpty() ? glm::vec3(0) : bounds.center();
    const float sceneRadius = std::max(bounds.isEmpty() ? 0 : glm::length(bounds.size()) / 2, typicalSize);
    if (!object.worldBox.isBounded())
        return {middle, sceneRadius, static_cast<int32_t>(index), 1, sceneRadius};
    const glm::vec3 center = object.transform.worldFromObject(object.shape.box.center());
    const float radius = glm::length(object.shape.box.size() * object.transform.scale) / 2;
    return {center, radius, static_cast<int32_t>(index), 0, glm::distance(center, middle) + sceneRadius + radius};
}

} // namespace

PhotonRoutes findPhotonRoutes(const Scene& scene, std::span<const PlacedObject> objects, const Aabb& bounds,
                              float typicalSize, std::span<ObjectEntry> entries) {
    if (!scene.hasMirrors())
        return {};
    std::map<const Layout*, Smoothness> types;
    for (const Layout* type : scene.materialTypes)
        types.emplace(type, Smoothness::of(scene, *type));

    PhotonRoutes routes;
    for (uint32_t light = 0; light < scene.lights.size(); ++light)
        routes.sources.push_back(light);
    for (size_t i = 0; i < objects.size(); ++i) {
        const Aabb& box = objects[i].worldBox;
        const Record& material = scene.objects[i].material;
        if (!box.isEmpty() && types.at(material.layout).mayCast(scene, material, entries[i])) {
            entries[i].flags |= kIsCaster;
            routes.casters.push_back(casterOf(i, objects[i], bounds, typicalSize));
        }
        if (entries[i].emitter >= 0 && box.isBounded() &&
            glm::length(box.size()) < kSmallLightShare * glm::length(bounds.size())) {
            entries[i].flags |= kIsSmallLight;
            routes.sources.push_back(static_cast<uint32_t>(entries[i].emitter));
        }
    }
    return scene.mayHaveCaustics() && routes.pairs() > 0 ? routes : PhotonRoutes();
}

} // namespace isograd
