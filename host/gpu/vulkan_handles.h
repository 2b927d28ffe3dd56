#pragma once

#include "gpu/device.h"
#include "gpu/storage_image.h"
#include "isograd/vulkan.h"

namespace isograd {

VulkanHandles vulkanHandles(const Device& device);
VkImage vulkanImage(const StorageImage& image);

} // namespace isograd
