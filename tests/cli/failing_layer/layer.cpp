// A Vulkan layer that makes a working device fail, so that tests can see what users would. FAILING_LAYER_CALL names
// the call that fails: vkQueueSubmit, which loses the device, or vkAllocateMemory. FAILING_LAYER_AFTER is how many such
// calls work first. Allocations of at most FAILING_LAYER_SPARE bytes always work. It serves one instance and device.

#include <vulkan/vk_layer.h>

#include <cstdlib>
#include <string_view>

namespace {

PFN_vkGetInstanceProcAddr nextInstanceFunction = nullptr;
PFN_vkGetDeviceProcAddr nextDeviceFunction = nullptr;
PFN_vkVoidFunction workingCall = nullptr;

/// Takes this layer's link off the chain that the loader passes down.
template <typename Info>
auto takeLink(const void* chain, VkStructureType type) {
    auto* info = static_cast<Info*>(const_cast<void*>(chain));
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO)
        info = static_cast<Info*>(const_cast<void*>(info->pNext));
    auto* link = info->u.pLayerInfo;
    info->u.pLayerInfo = link->pNext;
    return link;
}

VkResult createInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                        VkInstance* instance) {
    nextInstanceFunction =
        takeLink<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
            ->pfnNextGetInstanceProcAddr;
    return reinterpret_cast<PFN_vkCreateInstance>(nextInstanceFunction(nullptr, "vkCreateInstance"))(info, allocator,
                                                                                                     instance);
}

VkResult createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkDevice* device) {
    const auto* link = takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    nextDeviceFunction = link->pfnNextGetDeviceProcAddr;
    const auto next = reinterpret_cast<PFN_vkCreateDevice>(link->pfnNextGetInstanceProcAddr(nullptr, "vkCreateDevice"));
    return next(physical, info, allocator, device);
}

bool stillWorks() {
    static long calls = 0;
    const char* limit = std::getenv("FAILING_LAYER_AFTER");
    return limit != nullptr && calls++ < std::strtol(limit, nullptr, 10);
}

VkResult loseDevice(VkQueue queue, uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
    return stillWorks() ? reinterpret_cast<PFN_vkQueueSubmit>(workingCall)(queue, count, submits, fence)
                        : VK_ERROR_DEVICE_LOST;
}

VkResult lackMemory(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                    VkDeviceMemory* memory) {
    const char* spare = std::getenv("FAILING_LAYER_SPARE");
    const bool fits = spare != nullptr && info->allocationSize <= std::strtoull(spare, nullptr, 10);
    return fits || stillWorks() ? reinterpret_cast<PFN_vkAllocateMemory>(workingCall)(device, info, allocator, memory)
                                : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

PFN_vkVoidFunction erased(auto* function) {
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

PFN_vkVoidFunction deviceFunction(VkDevice device, const char* name) {
    const std::string_view wanted = name;
    if (const char* failing = std::getenv("FAILING_LAYER_CALL"); failing != nullptr && wanted == failing) {
        workingCall = nextDeviceFunction(device, name);
        return wanted == "vkQueueSubmit" ? erased(loseDevice) : erased(lackMemory);
    }
    return wanted == "vkGetDeviceProcAddr" ? erased(deviceFunction) : nextDeviceFunction(device, name);
}

PFN_vkVoidFunction instanceFunction(VkInstance instance, const char* name) {
    const std::string_view wanted = name;
    if (wanted == "vkCreateInstance")
        return erased(createInstance);
    if (wanted == "vkCreateDevice")
        return erased(createDevice);
    return wanted == "vkGetInstanceProcAddr" ? erased(instanceFunction) : nextInstanceFunction(instance, name);
}

} // namespace

extern "C" VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instanceFunction;
    pVersionStruct->pfnGetDeviceProcAddr = deviceFunction;
    return VK_SUCCESS;
}
