#pragma once

// The way out to plain Vulkan, for code that presents to a window. See DeviceOptions::windowExtensions.

#include "gpu/device.h"
#include "gpu/storage_image.h"

#include <vulkan/vulkan_core.h>

#include <mutex>

namespace isograd {

struct VulkanHandles {
    VkInstance instance;
    VkPhysicalDevice physicalDevice;
    VkDevice device;
    VkQueue queue;
    uint32_t queueFamily;
    std::mutex* queueMutex; ///< Hold it to submit to `queue`, present on it or wait for it.
};

VulkanHandles vulkanHandles(const Device& device);

/// Usable as a storage image, a sampled image and at either end of a transfer.
VkImage vulkanImage(const StorageImage& image);

} // namespace isograd
