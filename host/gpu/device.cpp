#include "gpu/commands.h"
#include "gpu/state.h"
#include "gpu/vulkan_handles.h"
#include "isograd/error.h"
#include "platform/installation.h"

#include <fmt/core.h>

namespace isograd {
namespace {

uint32_t chooseQueueFamily(const vk::raii::PhysicalDevice& device, bool forWindow) {
    const vk::QueueFlags wanted =
        vk::QueueFlagBits::eCompute | (forWindow ? vk::QueueFlagBits::eGraphics : vk::QueueFlags());
    const std::vector<vk::QueueFamilyProperties> families = device.getQueueFamilyProperties();
    for (uint32_t i = 0; i < families.size(); ++i)
        if ((families[i].queueFlags & wanted) == wanted && families[i].timestampValidBits > 0)
            return i;
    throw SystemError(forWindow ? "the device cannot draw to a window" : "the device has no timed compute queue");
}

/// Turns on all that the device offers to shaders, since users' kernels may want any of it.
vk::raii::Device createDevice(const vk::raii::PhysicalDevice& device, const DeviceInfo& info, uint32_t queueFamily,
                              bool forWindow) {
    using Atomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT;
    using Robustness = vk::PhysicalDevicePipelineRobustnessFeaturesEXT;
    auto features = device.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan11Features,
                                        vk::PhysicalDeviceVulkan12Features, Atomics, Robustness>();
    // These slow a device down.
    features.get<vk::PhysicalDeviceFeatures2>().features.robustBufferAccess = VK_FALSE;
    features.get<vk::PhysicalDeviceVulkan12Features>().bufferDeviceAddressCaptureReplay = VK_FALSE;

    std::vector<const char*> extensions;
    if (forWindow)
        extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    if (info.hasFloatAtomics)
        extensions.push_back(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
    else
        features.unlink<Atomics>();
    if (info.hasPipelineRobustness)
        extensions.push_back(VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME);
    else
        features.unlink<Robustness>();

    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue = {
        .queueFamilyIndex = queueFamily, .queueCount = 1, .pQueuePriorities = &priority};
    return device.createDevice({.pNext = &features.get<vk::PhysicalDeviceFeatures2>(),
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()});
}

void requireNoRecording(const DeviceState& device) {
    if (device.submitter == std::this_thread::get_id())
        throw std::logic_error("a buffer was made, uploaded or downloaded while commands were being recorded");
}

} // namespace

void throwDeviceError(vk::Result result, std::string_view activity) {
    switch (result) {
    case vk::Result::eErrorDeviceLost:
        throw SystemError(fmt::format("the device was lost while {}. A driver does this to a kernel that runs too long "
                                      "or never ends; try a smaller picture, or another --device",
                                      activity));
    case vk::Result::eErrorOutOfDeviceMemory:
    case vk::Result::eErrorOutOfHostMemory:
        throw SystemError(fmt::format("the device ran out of memory while {}; try a smaller size, or close other "
                                      "programs that use it",
                                      activity));
    default:
        throw SystemError(fmt::format("Vulkan failed while {}: {}", activity, vk::to_string(result)));
    }
}

DeviceState::DeviceState(const DeviceOptions& options)
    : instance(options), info(chooseDevice(instance.devices, options.selector)),
      physicalDevice(instance.physicalDevices[info.index]), properties(physicalDevice.getProperties()),
      queueFamily(chooseQueueFamily(physicalDevice, !options.windowExtensions.empty())),
      timestampBits(physicalDevice.getQueueFamilyProperties()[queueFamily].timestampValidBits),
      handle(createDevice(physicalDevice, info, queueFamily, !options.windowExtensions.empty())),
      queue(handle.getQueue(queueFamily, 0)),
      cache(options.cache.empty() ? cacheFolder() : std::filesystem::absolute(options.cache)), recording(*this) {}

vk::raii::DeviceMemory DeviceState::allocateMemory(const vk::MemoryRequirements& needs, Place place) const {
    using Flag = vk::MemoryPropertyFlagBits;
    // Reading host memory that is not cached is very slow.
    const std::vector<vk::MemoryPropertyFlags> preferences =
        place == Place::Device ? std::vector<vk::MemoryPropertyFlags>{Flag::eDeviceLocal}
                               : std::vector{Flag::eHostVisible | Flag::eHostCoherent | Flag::eHostCached,
                                             Flag::eHostVisible | Flag::eHostCoherent};
    const vk::PhysicalDeviceMemoryProperties memory = physicalDevice.getMemoryProperties();
    const vk::MemoryAllocateFlagsInfo addressable = {.flags = vk::MemoryAllocateFlagBits::eDeviceAddress};
    for (const vk::MemoryPropertyFlags wanted : preferences)
        for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
            const vk::MemoryType& type = memory.memoryTypes[i];
            if ((needs.memoryTypeBits >> i & 1) != 0 && (type.propertyFlags & wanted) == wanted &&
                needs.size <= memory.memoryHeaps[type.heapIndex].size)
                return handle.allocateMemory({.pNext = info.hasBufferAddresses ? &addressable : nullptr,
                                              .allocationSize = needs.size,
                                              .memoryTypeIndex = i});
        }
    throw vk::OutOfDeviceMemoryError("no heap is large enough");
}

Allocation DeviceState::allocateBuffer(size_t size, Place place) const {
    using Usage = vk::BufferUsageFlagBits;
    if (place == Place::Device && size > info.memoryBytes)
        throw vk::OutOfDeviceMemoryError("no heap is large enough");
    vk::BufferUsageFlags use = Usage::eStorageBuffer | Usage::eUniformBuffer;
    if (info.hasBufferAddresses)
        use |= Usage::eShaderDeviceAddress;
    Allocation allocation = {.size = size};
    allocation.buffer = handle.createBuffer({.size = size, .usage = use | Usage::eTransferSrc | Usage::eTransferDst});
    allocation.memory = allocateMemory(allocation.buffer.getMemoryRequirements(), place);
    allocation.buffer.bindMemory(*allocation.memory, 0);
    if (place == Place::Host)
        allocation.mapped = static_cast<std::byte*>(allocation.memory.mapMemory(0, size));
    return allocation;
}

void DeviceState::postpone(std::function<void(Recording&)> record) {
    constexpr size_t kMostPostponed = 64;
    requireNoRecording(*this);
    std::unique_lock lock(submitMutex);
    postponed.push_back(std::move(record));
    if (postponed.size() < kMostPostponed)
        return;
    lock.unlock();
    submit([](Recording&) {});
}

double DeviceState::submit(const std::function<void(Recording&)>& record) {
    requireNoRecording(*this);
    struct Turn {
        DeviceState& device;
        ~Turn() {
            device.recording.inUse.clear();
            device.submitter = std::thread::id();
        }
    };
    const std::scoped_lock lock(submitMutex);
    const Turn turn = {*this};
    submitter = std::this_thread::get_id();
    return translatingErrors("running its commands", [&] {
        recording.begin();
        for (const auto& earlier : postponed)
            earlier(recording);
        record(recording);
        // Only now, so that they wait for the next submit if `record` throws.
        postponed.clear();
        return recording.finish();
    });
}

Device::Device(const DeviceOptions& options)
    : state_(translatingErrors("opening it", [&] { return std::make_shared<DeviceState>(options); })) {}

const DeviceInfo& Device::info() const {
    return state_->info;
}

double Device::submit(const std::function<void(Commands&)>& record) {
    return state_->submit([&](Recording& recording) {
        Commands commands(recording);
        record(commands);
    });
}

VulkanHandles vulkanHandles(const Device& device) {
    DeviceState& state = *device.state();
    return {*state.instance.handle, *state.physicalDevice, *state.handle,
            *state.queue,           state.queueFamily,     &state.queueMutex};
}

VkImage vulkanImage(const StorageImage& image) {
    return *image.state()->image;
}

} // namespace isograd
