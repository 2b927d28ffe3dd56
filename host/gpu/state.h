#pragma once

// The Vulkan objects behind the gpu layer's classes. Nothing outside the layer includes this.

#include "gpu/commands.h"
#include "gpu/device.h"
#include "gpu/pipeline.h"

#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#include <vulkan/vulkan_raii.hpp>

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

namespace isograd {

/// Turns a failed Vulkan call into a SystemError with advice. `activity` reads like "making a pipeline".
[[noreturn]] void throwDeviceError(vk::Result result, std::string_view activity);

template <typename Work>
auto translatingErrors(std::string_view activity, Work work) {
    try {
        return work();
    } catch (const vk::SystemError& error) {
        throwDeviceError(static_cast<vk::Result>(error.code().value()), activity);
    }
}

/// The loader, an instance and its devices.
struct Instance {
    explicit Instance(const DeviceOptions& options);

    std::optional<vk::raii::Context> loader;
    vk::raii::Instance handle = nullptr;
    vk::raii::DebugUtilsMessengerEXT messenger = nullptr;
    std::vector<vk::raii::PhysicalDevice> physicalDevices;
    std::vector<DeviceInfo> devices;
};

struct Allocation {
    vk::raii::DeviceMemory memory = nullptr;
    vk::raii::Buffer buffer = nullptr;
    size_t size = 0;
    std::byte* mapped = nullptr; ///< For memory on the host.
};

/// What one submit needs. It is kept for the next, so that a submit allocates nothing.
struct Recording {
    explicit Recording(DeviceState& owner);

    void begin();
    /// Submits, waits, and returns the seconds between the timestamps.
    double finish();

    /// Makes the next command wait for those before it.
    void barrier() const;
    vk::DescriptorSet allocateSet(vk::DescriptorSetLayout layout);
    /// Dispatches that bind the same get the same set.
    vk::DescriptorSet setFor(const PipelineState& pipeline, std::span<const Resource> resources);
    vk::DescriptorBufferInfo storeUniforms(std::span<const std::byte> bytes);

    DeviceState& device;
    vk::raii::CommandPool commandPool;
    vk::raii::CommandBuffer commands;
    vk::raii::Fence done;
    vk::raii::QueryPool timestamps;
    std::vector<vk::raii::DescriptorPool> descriptorPools;
    size_t setsUsed = 0;
    struct WrittenSet {
        const PipelineState* pipeline;
        std::vector<vk::DescriptorBufferInfo> buffers;
        std::vector<vk::DescriptorImageInfo> images;
        vk::DescriptorSet set;
    };
    /// The last few.
    std::deque<WrittenSet> writtenSets;
    std::vector<Allocation> uniformBlocks;
    size_t uniformBytesUsed = 0;
    std::vector<std::shared_ptr<void>> inUse; ///< Resources that the commands refer to.
};

struct DeviceState {
    explicit DeviceState(const DeviceOptions& options);

    enum class Place { Device, Host };
    vk::raii::DeviceMemory allocateMemory(const vk::MemoryRequirements& needs, Place place) const;
    Allocation allocateBuffer(size_t size, Place place) const;

    double submit(const std::function<void(Recording&)>& record);
    /// Has the next submit start with these commands, which spares them a submit and a wait of their own.
    void postpone(std::function<void(Recording&)> record);

    Instance instance;
    DeviceInfo info;
    vk::raii::PhysicalDevice& physicalDevice;
    vk::PhysicalDeviceProperties properties;
    uint32_t queueFamily;
    uint32_t timestampBits;
    vk::raii::Device handle;
    vk::raii::Queue queue;
    std::mutex queueMutex;
    std::filesystem::path cache; ///< Empty if nothing is kept.

    std::mutex submitMutex;
    std::atomic<std::thread::id> submitter;
    Recording recording;
    std::vector<std::function<void(Recording&)>> postponed;

    std::mutex stagingMutex;
    Allocation staging; ///< Uploads and downloads pass through it.

    /// By a hash of their SPIR-V. Lavapipe has no cache, so asking for a kernel that is in use would take seconds.
    std::map<std::string, std::weak_ptr<PipelineState>> livePipelines;
    std::mutex livePipelinesMutex;
};

struct BufferState {
    std::shared_ptr<DeviceState> device;
    Allocation allocation;
    size_t size = 0;
};

struct ImageState {
    std::shared_ptr<DeviceState> device;
    vk::Extent3D extent;
    vk::raii::DeviceMemory memory = nullptr;
    vk::raii::Image image = nullptr;
    vk::raii::ImageView view = nullptr;
};

struct PipelineState {
    std::shared_ptr<DeviceState> device;
    std::vector<vk::DescriptorSetLayoutBinding> bindings;
    vk::raii::DescriptorSetLayout setLayout = nullptr;
    vk::raii::PipelineLayout layout = nullptr;
    vk::raii::Pipeline pipeline = nullptr;
    bool readsGroupCount = false;
};

/// The most slots in a pipeline.
constexpr uint32_t kMaxSlots = 32;

} // namespace isograd
