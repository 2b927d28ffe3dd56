#pragma once

#include "isograd/device.h"
#include "program/tables.h"
#include "scene/scene.h"

#include <span>

namespace isograd {

/// What a scene's numbers, and the device, need of a kernel. Bit i is the specialisation constant i of
/// slang/engine/scene/options.slang.
enum Needs : uint32_t { kNeedsMedia = 1, kNeedsVolumes = 2, kNeedsSwitches = 4, kNeedsLoopGuard = 8 };

/// What kernels keep unless they ask to be lean. A derivative needs a volume also where its coefficients are 0.
constexpr uint32_t kUsualNeeds = kNeedsMedia | kNeedsVolumes;

constexpr uint32_t kAllSceneNeeds = kNeedsMedia | kNeedsVolumes | kNeedsSwitches;

/// A kernel's code without what neither `sceneNeeds` nor the device asks for.
std::vector<uint32_t> leanCode(std::span<const uint32_t> spirv, uint32_t sceneNeeds, const DeviceInfo& device);

/// Without `entries`, this is a guess that no solids touch.
uint32_t findNeeds(const Scene& scene, std::span<const ObjectEntry> entries = {});

} // namespace isograd
