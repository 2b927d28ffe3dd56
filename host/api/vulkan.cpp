#include "isograd/vulkan.h"

#include "api/boundary.h"
#include "gpu/vulkan_handles.h"
#include "isograd/live_view.h"

namespace isograd {

VulkanHandles vulkanHandles(const Engine& engine) {
    return guarded([&] { return vulkanHandles(EngineAccess::context(engine)->device()); });
}

VkImage vulkanImage(const DevicePicture& picture) {
    return picture.image ? vulkanImage(*picture.image) : VK_NULL_HANDLE;
}

} // namespace isograd
