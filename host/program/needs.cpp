#include "program/needs.h"

#include "compiler/catalog.h"
#include "gpu/spirv.h"

#include <algorithm>

namespace isograd {

std::vector<uint32_t> leanCode(std::span<const uint32_t> spirv, uint32_t sceneNeeds, const DeviceInfo& device) {
    return specialized(spirv, sceneNeeds | (device.isSoftware ? kNeedsLoopGuard : 0U));
}

uint32_t findNeeds(const Scene& scene, std::span<const ObjectEntry> entries) {
    constexpr uint32_t kVolume = kNeedsMedia | kNeedsVolumes;
    uint32_t needs = 0;
    // A user's material may have any medium, and may hold the library's materials.
    for (const Layout* type : scene.materialTypes)
        if (scene.catalog->findBySlangName(type->structName)->isUser)
            needs |= kNeedsSwitches | (scene.hasMedium(*type) ? kVolume : 0);
    for (const ObjectEntry& entry : entries)
        needs |= entry.neighbours != kNoNode ? kNeedsMedia : 0U;
    for (const Object& object : scene.objects) {
        const Record& material = object.material;
        for (const Field& field : material.layout->fields) {
            const auto numbers = std::span(scene.parameters).subspan(material.word() + field.offset, field.words());
            if (field.isOffAtZero && std::ranges::any_of(numbers, [](float number) { return number != 0; }))
                needs |= field.isSwitch ? kNeedsSwitches : kVolume;
        }
    }
    return needs;
}

} // namespace isograd
