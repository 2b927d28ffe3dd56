#include "gpu/commands.h"

#include "base/stopwatch.h"
#include "gpu/state.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <cassert>

namespace isograd {
namespace {

constexpr double kPollSeconds = 4e-3;
constexpr uint32_t kSetsPerPool = 64;
constexpr size_t kUniformBlockBytes = 65536;

vk::DescriptorBufferInfo describeStorage(const BufferRange& range, const DeviceInfo& device) {
    if (range.size > device.maxStorageBufferRange)
        throw SystemError(fmt::format("a kernel needs {} MiB in one buffer, and {} allows {} MiB; try a smaller size",
                                      (range.size + 0xFFFFF) >> 20, device.name, device.maxStorageBufferRange >> 20));
    const Allocation& allocation = range.buffer->allocation;
    if (range.size == 0) // Vulkan has no empty bindings, and every buffer has a few bytes.
        return {*allocation.buffer, 0, sizeof(uint32_t)};
    if (range.offset % device.storageBufferAlignment != 0)
        throw std::invalid_argument("a bound range must start at a multiple of DeviceInfo::storageBufferAlignment");
    return {*allocation.buffer, range.offset, range.size};
}

} // namespace

Recording::Recording(DeviceState& owner)
    : device(owner), commandPool(owner.handle, {.queueFamilyIndex = owner.queueFamily}),
      commands(
          std::move(owner.handle.allocateCommandBuffers({.commandPool = *commandPool, .commandBufferCount = 1})[0])),
      done(owner.handle, vk::FenceCreateInfo{}),
      timestamps(owner.handle, {.queryType = vk::QueryType::eTimestamp, .queryCount = 2}) {}

void Recording::begin() {
    commandPool.reset();
    for (size_t i = 0; i * kSetsPerPool < setsUsed; ++i)
        descriptorPools[i].reset();
    setsUsed = 0;
    writtenSets.clear();
    uniformBytesUsed = 0;

    commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    commands.resetQueryPool(*timestamps, 0, 2);
    commands.writeTimestamp(vk::PipelineStageFlagBits::eTopOfPipe, *timestamps, 0);
}

double Recording::finish() {
    commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *timestamps, 1);
    const vk::MemoryBarrier toHost = {.srcAccessMask = vk::AccessFlagBits::eMemoryWrite,
                                      .dstAccessMask = vk::AccessFlagBits::eHostRead};
    commands.pipelineBarrier(vk::PipelineStageFlagBits::eAllCommands, vk::PipelineStageFlagBits::eHost, {}, toHost, {},
                             {});
    commands.end();
    {
        const std::scoped_lock lock(device.queueMutex);
        device.queue.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands}, *done);
    }
    // Waking from a wait takes longer than most submits do on a GPU. A software driver needs the processor itself.
    const double pollSeconds = device.info.isSoftware ? 0 : kPollSeconds;
    for (const Stopwatch polling; polling.seconds() < pollSeconds && done.getStatus() == vk::Result::eNotReady;) {
    }
    while (device.handle.waitForFences(*done, VK_TRUE, UINT64_MAX) == vk::Result::eTimeout) {
    }
    device.handle.resetFences(*done);

    const auto flags = vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait;
    const auto [result, ticks] = timestamps.getResult<std::array<uint64_t, 2>>(0, 2, sizeof(uint64_t), flags);
    const uint64_t elapsed = (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - device.timestampBits));
    return 1e-9 * static_cast<double>(elapsed) * device.properties.limits.timestampPeriod;
}

void Recording::barrier() const {
    using Access = vk::AccessFlagBits;
    const auto stages = vk::PipelineStageFlagBits::eComputeShader | vk::PipelineStageFlagBits::eTransfer;
    const vk::MemoryBarrier memory = {.srcAccessMask = Access::eMemoryWrite,
                                      .dstAccessMask = Access::eMemoryRead | Access::eMemoryWrite};
    commands.pipelineBarrier(stages, stages, {}, memory, {}, {});
}

vk::DescriptorSet Recording::allocateSet(vk::DescriptorSetLayout layout) {
    const size_t pool = setsUsed / kSetsPerPool;
    if (pool == descriptorPools.size()) {
        const std::array<vk::DescriptorPoolSize, 3> sizes = {
            {{vk::DescriptorType::eStorageBuffer, kSetsPerPool * kMaxSlots},
             {vk::DescriptorType::eUniformBuffer, kSetsPerPool * kMaxSlots},
             {vk::DescriptorType::eStorageImage, kSetsPerPool * kMaxSlots}}};
        descriptorPools.push_back(device.handle.createDescriptorPool(
            {.maxSets = kSetsPerPool, .poolSizeCount = sizes.size(), .pPoolSizes = sizes.data()}));
    }
    ++setsUsed;
    // The set goes when its pool is reset, so it is not given an owner.
    const vk::DescriptorSetAllocateInfo request = {
        .descriptorPool = *descriptorPools[pool], .descriptorSetCount = 1, .pSetLayouts = &layout};
    return (*device.handle).allocateDescriptorSets(request, *device.handle.getDispatcher()).front();
}

vk::DescriptorBufferInfo Recording::storeUniforms(std::span<const std::byte> bytes) {
    const vk::PhysicalDeviceLimits& limits = device.properties.limits;
    const size_t most = std::min<size_t>(kUniformBlockBytes, limits.maxUniformBufferRange);
    if (bytes.size() > most)
        throw InputError(fmt::format("a kernel has {} bytes of uniforms, and the limit is {}", bytes.size(), most));

    const auto roundUp = [](size_t value, size_t step) { return (value + step - 1) / step * step; };
    size_t start = roundUp(uniformBytesUsed, limits.minUniformBufferOffsetAlignment);
    if (start % kUniformBlockBytes + bytes.size() > kUniformBlockBytes)
        start = roundUp(start, kUniformBlockBytes);
    uniformBytesUsed = start + bytes.size();

    if (start / kUniformBlockBytes == uniformBlocks.size())
        uniformBlocks.push_back(device.allocateBuffer(kUniformBlockBytes, DeviceState::Place::Device));
    const Allocation& block = uniformBlocks[start / kUniformBlockBytes];
    commands.updateBuffer<std::byte>(*block.buffer, start % kUniformBlockBytes,
                                     {static_cast<uint32_t>(bytes.size()), bytes.data()});
    return {*block.buffer, start % kUniformBlockBytes, bytes.size()};
}

vk::DescriptorSet Recording::setFor(const PipelineState& pipeline, std::span<const Resource> resources) {
    constexpr size_t kMostWrittenSets = 8;
    WrittenSet wanted{&pipeline, std::vector<vk::DescriptorBufferInfo>(resources.size()),
                      std::vector<vk::DescriptorImageInfo>(resources.size())};
    for (size_t i = 0; i < resources.size(); ++i) {
        if (const auto* range = std::get_if<BufferRange>(&resources[i])) {
            wanted.buffers[i] = describeStorage(*range, device.info);
            inUse.push_back(range->buffer);
        } else if (const auto* pixels = std::get_if<StorageImage>(&resources[i])) {
            wanted.images[i] = {.imageView = *pixels->state()->view, .imageLayout = vk::ImageLayout::eGeneral};
            inUse.push_back(pixels->state());
        } else {
            wanted.buffers[i] = storeUniforms(std::get<std::span<const std::byte>>(resources[i]));
        }
    }
    for (const WrittenSet& each : writtenSets)
        if (each.pipeline == &pipeline && each.buffers == wanted.buffers && each.images == wanted.images)
            return each.set;

    wanted.set = allocateSet(*pipeline.setLayout);
    std::vector<vk::WriteDescriptorSet> writes;
    for (size_t i = 0; i < resources.size(); ++i)
        writes.push_back({.dstSet = wanted.set,
                          .dstBinding = pipeline.bindings[i].binding,
                          .descriptorCount = 1,
                          .descriptorType = pipeline.bindings[i].descriptorType,
                          .pImageInfo = &wanted.images[i],
                          .pBufferInfo = &wanted.buffers[i]});
    device.handle.updateDescriptorSets(writes, {});
    if (writtenSets.size() == kMostWrittenSets)
        writtenSets.pop_front();
    return writtenSets.emplace_back(std::move(wanted)).set;
}

void Commands::dispatch(const Pipeline& pipeline, std::span<const Resource> resources,
                        std::span<const std::byte> pushConstants, std::array<uint32_t, 3> groups) {
    const PipelineState& state = *pipeline.state();
    const DeviceState& device = recording_.device;
    assert(resources.size() == state.bindings.size());
    for (size_t axis = 0; axis < groups.size(); ++axis)
        if (const uint32_t most = device.properties.limits.maxComputeWorkGroupCount[axis]; groups[axis] > most)
            throw SystemError(fmt::format("a dispatch needs {} groups along one axis, and {} allows {}", groups[axis],
                                          device.info.name, most));

    const vk::DescriptorSet set = recording_.setFor(state, resources);
    recording_.inUse.push_back(pipeline.state());

    const vk::raii::CommandBuffer& commands = recording_.commands;
    recording_.barrier();
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, *state.pipeline);
    commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *state.layout, 0, set, {});
    if (!pushConstants.empty())
        commands.pushConstants<std::byte>(*state.layout, vk::ShaderStageFlagBits::eCompute, 0,
                                          {static_cast<uint32_t>(pushConstants.size()), pushConstants.data()});
    if (blocks_.empty())
        commands.dispatch(groups[0], groups[1], groups[2]);
    for (const auto& [first, count] : blocks_) {
        if (!state.readsGroupCount)
            commands.dispatchBase(first[0], first[1], first[2], count[0], count[1], count[2]);
        else if (first == GroupBlock().first) // In a block it would read the block's count, so the first does it all.
            commands.dispatch(groups[0], groups[1], groups[2]);
    }
}

void Commands::fill(const BufferRange& range, uint32_t word) {
    if (range.size == 0)
        return;
    recording_.inUse.push_back(range.buffer);
    recording_.barrier();
    recording_.commands.fillBuffer(*range.buffer->allocation.buffer, range.offset, (range.size + 3) / 4 * 4, word);
}

void Commands::copy(const BufferRange& from, const BufferRange& to) {
    if (from.size > to.size)
        throw std::out_of_range("a copy does not fit its destination");
    if (from.size == 0)
        return;
    recording_.inUse.insert(recording_.inUse.end(), {from.buffer, to.buffer});
    recording_.barrier();
    recording_.commands.copyBuffer(*from.buffer->allocation.buffer, *to.buffer->allocation.buffer,
                                   vk::BufferCopy{from.offset, to.offset, from.size});
}

void Commands::copy(const StorageImage& from, const BufferRange& to) {
    if (4 * sizeof(float) * from.width() * from.height() > to.size)
        throw std::out_of_range("a copy does not fit its destination");
    recording_.inUse.insert(recording_.inUse.end(), {from.state(), to.buffer});
    recording_.barrier();
    recording_.commands.copyImageToBuffer(
        *from.state()->image, vk::ImageLayout::eGeneral, *to.buffer->allocation.buffer,
        vk::BufferImageCopy{.bufferOffset = to.offset,
                            .imageSubresource = {vk::ImageAspectFlagBits::eColor, 0, 0, 1},
                            .imageExtent = from.state()->extent});
}

} // namespace isograd
