#pragma once

// The way out to plain Vulkan, for a program that presents to a window. See EngineOptions::windowExtensions.
// This header alone needs Vulkan's, so isograd.h leaves it out.

#include <vulkan/vulkan_core.h>

#include <mutex>

namespace isograd {

class Engine;
struct DevicePicture;

struct VulkanHandles {
    VkInstance instance;
    VkPhysicalDevice physicalDevice;
    VkDevice device;
    VkQueue queue;
    uint32_t queueFamily;
    std::mutex* queueMutex; ///< Hold it to submit to `queue`, present on it or wait for it.
};

/// They last as long as the engine.
VulkanHandles vulkanHandles(const Engine& engine);

/// RGBA32F in the general layout, usable as a storage image, a sampled image and at either end of a transfer.
VkImage vulkanImage(const DevicePicture& picture);

} // namespace isograd
