#include "gpu/pipeline.h"

#include "base/hash.h"
#include "gpu/spirv.h"
#include "gpu/state.h"
#include "isograd/error.h"
#include "platform/disk_cache.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

vk::DescriptorType descriptorType(BindingSlot::Kind kind) {
    if (kind == BindingSlot::Kind::StorageImage)
        return vk::DescriptorType::eStorageImage;
    return kind == BindingSlot::Kind::UniformBuffer ? vk::DescriptorType::eUniformBuffer
                                                    : vk::DescriptorType::eStorageBuffer;
}

/// Vulkan promises only four storage buffers, and the kernels of a fit have about sixteen.
void requireRoomFor(const std::vector<BindingSlot>& slots, const DeviceState& device) {
    using Kind = BindingSlot::Kind;
    const vk::PhysicalDeviceLimits& limits = device.properties.limits;
    const auto require = [&](Kind kind, const char* what, uint32_t most) {
        if (const auto count = std::ranges::count(slots, kind, &BindingSlot::kind); count > most)
            throw SystemError(fmt::format("a kernel needs {} {}, and {} allows {}; choose another with --device", count,
                                          what, device.info.name, most));
    };
    require(Kind::StorageBuffer, "storage buffers", limits.maxPerStageDescriptorStorageBuffers);
    require(Kind::UniformBuffer, "uniform buffers", limits.maxPerStageDescriptorUniformBuffers);
    require(Kind::StorageImage, "storage images", limits.maxPerStageDescriptorStorageImages);
}

void createLayout(PipelineState& state, const std::vector<BindingSlot>& slots, uint32_t pushConstantBytes) {
    const vk::raii::Device& device = state.device->handle;
    for (const BindingSlot& slot : slots)
        state.bindings.push_back({slot.binding, descriptorType(slot.kind), 1, vk::ShaderStageFlagBits::eCompute});
    state.setLayout = device.createDescriptorSetLayout(
        {.bindingCount = static_cast<uint32_t>(slots.size()), .pBindings = state.bindings.data()});
    const vk::PushConstantRange pushed = {vk::ShaderStageFlagBits::eCompute, 0, pushConstantBytes};
    state.layout = device.createPipelineLayout({.setLayoutCount = 1,
                                                .pSetLayouts = &*state.setLayout,
                                                .pushConstantRangeCount = pushConstantBytes > 0 ? 1U : 0U,
                                                .pPushConstantRanges = &pushed});
}

/// Each pipeline has a Vulkan cache of its own, so that a run reads only what it needs and processes never merge.
void createPipeline(PipelineState& state, std::span<const uint32_t> spirv, bool isUnchecked) {
    const DeviceState& device = *state.device;
    const DiskCache disk(device.cache.empty() ? device.cache : device.cache / "pipelines");
    std::string key = device.info.name + device.info.driver + (isUnchecked ? " unchecked" : "");
    key.append(device.properties.pipelineCacheUUID.begin(), device.properties.pipelineCacheUUID.end());
    key.append(reinterpret_cast<const char*>(spirv.data()), spirv.size_bytes());
    const std::string saved = disk.load(key).value_or("");

    const auto cache =
        device.handle.createPipelineCache({.initialDataSize = saved.size(), .pInitialData = saved.data()});
    const auto module = device.handle.createShaderModule({.codeSize = spirv.size_bytes(), .pCode = spirv.data()});
    const vk::PipelineRobustnessCreateInfoEXT unchecked = {.storageBuffers =
                                                               vk::PipelineRobustnessBufferBehaviorEXT::eDisabled};
    state.pipeline = device.handle.createComputePipeline(
        cache, {.pNext = isUnchecked ? &unchecked : nullptr,
                .flags = vk::PipelineCreateFlagBits::eDispatchBase,
                .stage = {.stage = vk::ShaderStageFlagBits::eCompute, .module = *module, .pName = "main"},
                .layout = *state.layout});

    if (saved.empty())
        if (const std::vector<uint8_t> data = cache.getData(); data.size() > sizeof(VkPipelineCacheHeaderVersionOne))
            disk.store(key, std::string(data.begin(), data.end()));
}

} // namespace

Pipeline::Pipeline(Device& device, std::span<const uint32_t> spirv, const std::vector<BindingSlot>& slots,
                   uint32_t pushConstantBytes, bool staysInBounds)
    : state_(std::make_shared<PipelineState>(PipelineState{device.state()})) {
    if (slots.size() > kMaxSlots)
        throw InputError(
            fmt::format("a kernel uses {} buffers and images, and the limit is {}", slots.size(), kMaxSlots));
    if (pushConstantBytes > device.info().maxPushConstantBytes)
        throw InputError(
            fmt::format("a kernel has {} bytes of push constants, and {} allows {}; global uniforms may be larger",
                        pushConstantBytes, device.info().name, device.info().maxPushConstantBytes));

    DeviceState& owner = *device.state();
    requireRoomFor(slots, owner);
    state_->readsGroupCount = readsGroupCount(spirv);
    std::string key = hashHex({reinterpret_cast<const char*>(spirv.data()), spirv.size_bytes()});
    // No kernel stays in bounds once a software driver has cut its loops short.
    const bool isUnchecked = staysInBounds && owner.info.hasPipelineRobustness && !owner.info.isSoftware;
    key += fmt::format("{} {}", pushConstantBytes, isUnchecked);
    for (const BindingSlot& slot : slots)
        key += fmt::format(" {}:{}", slot.binding, static_cast<int>(slot.kind));
    if (const std::scoped_lock lock(owner.livePipelinesMutex); const auto live = owner.livePipelines[key].lock()) {
        state_ = live;
        return;
    }
    translatingErrors("making a pipeline", [&] {
        createLayout(*state_, slots, pushConstantBytes);
        if (device.info().preservesNan)
            createPipeline(*state_, preservingNan(spirv), isUnchecked);
        else
            createPipeline(*state_, spirv, isUnchecked);
    });
    const std::scoped_lock lock(owner.livePipelinesMutex);
    std::erase_if(owner.livePipelines, [](const auto& entry) { return entry.second.expired(); });
    owner.livePipelines[key] = state_;
}

} // namespace isograd
