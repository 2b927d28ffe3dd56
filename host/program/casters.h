#pragma once

#include "program/placed_object.h"
#include "program/tables.h"
#include "scene/scene.h"

#include <span>
#include <vector>

namespace isograd {

/// As in slang/engine/caustics/emission.slang.
struct Caster {
    glm::vec3 center{};
    float radius = 0;
    int32_t object = kNoObject;
    uint32_t isEndless = 0;
    float reach = 0;
    float padding = 0;
};

/// Where photons come from, and what they are aimed at. Both lists are empty if a scene needs none.
struct PhotonRoutes {
    /// Indices of emitters: the lights, and the small area lights.
    std::vector<uint32_t> sources;
    std::vector<Caster> casters;

    size_t pairs() const { return sources.size() * casters.size(); }
};

/// Also sets the flags of those objects. `bounds` holds all that are not endless.
PhotonRoutes findPhotonRoutes(const Scene& scene, std::span<const PlacedObject> objects, const Aabb& bounds,
                              float typicalSize, std::span<ObjectEntry> entries);

} // namespace isograd
