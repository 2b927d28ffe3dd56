#pragma once

#include "scene/scene.h"

#include <map>

#include <string>

namespace isograd {

/// The Slang module `scene_features`, whose constants slang/engine/scene/options.slang lists.
/// For derivatives, textures are always filtered: their edges have no derivative otherwise.
std::string generateSceneFeatures(const Scene& scene, bool isForDerivatives = false);

/// The same module for a template. What may differ among the scenes that fit it is a specialisation constant.
std::string generateTemplateFeatures();
bool fitsTemplateFeatures(const Scene& scene);
/// Those constants for a scene, by their ids.
std::map<uint32_t, uint32_t> featureValues(const Scene& scene, bool isForDerivatives);

/// What the derivatives of tensors may use. Where none is tracked, kernels need nothing.
struct DeviceFeatures {
    bool hasBufferAddresses = false;
    bool hasFloatAtomics = false;
    bool hasSubgroupSums = false;
};

/// The Slang module `device_features`.
std::string generateDeviceFeatures(const DeviceFeatures& features);

} // namespace isograd
