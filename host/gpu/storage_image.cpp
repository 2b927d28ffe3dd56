#include "gpu/storage_image.h"

#include "gpu/commands.h"
#include "gpu/state.h"
#include "isograd/error.h"

#include <fmt/core.h>

namespace isograd {
namespace {

constexpr vk::Format kFormat = vk::Format::eR32G32B32A32Sfloat;
constexpr vk::ImageSubresourceRange kWholeImage = {vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1};

void allocate(ImageState& state) {
    using Usage = vk::ImageUsageFlagBits;
    const DeviceState& device = *state.device;
    state.image = device.handle.createImage(
        {.imageType = vk::ImageType::e2D,
         .format = kFormat,
         .extent = state.extent,
         .mipLevels = 1,
         .arrayLayers = 1,
         .usage = Usage::eStorage | Usage::eSampled | Usage::eTransferSrc | Usage::eTransferDst});
    state.memory = device.allocateMemory(state.image.getMemoryRequirements(), DeviceState::Place::Device);
    state.image.bindMemory(*state.memory, 0);
    state.view = device.handle.createImageView({.image = *state.image,
                                                .viewType = vk::ImageViewType::e2D,
                                                .format = kFormat,
                                                .subresourceRange = kWholeImage});
}

void clear(const vk::raii::CommandBuffer& commands, vk::Image image) {
    const vk::ImageMemoryBarrier toGeneral = {.dstAccessMask = vk::AccessFlagBits::eTransferWrite,
                                              .newLayout = vk::ImageLayout::eGeneral,
                                              .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                              .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                              .image = image,
                                              .subresourceRange = kWholeImage};
    commands.pipelineBarrier(vk::PipelineStageFlagBits::eTopOfPipe, vk::PipelineStageFlagBits::eTransfer, {}, {}, {},
                             toGeneral);
    commands.clearColorImage(image, vk::ImageLayout::eGeneral, {}, kWholeImage);
}

} // namespace

StorageImage::StorageImage(Device& device, uint32_t width, uint32_t height)
    : state_(std::make_shared<ImageState>(ImageState{device.state(), {width, height, 1}})) {
    const DeviceInfo& info = device.info();
    if (width == 0 || height == 0 || width > info.maxImageSize || height > info.maxImageSize)
        throw InputError(fmt::format("a picture of {}x{} is not possible: on {} each side is from 1 to {}", width,
                                     height, info.name, info.maxImageSize));
    translatingErrors(fmt::format("allocating a picture of {}x{}", width, height), [&] {
        // Lavapipe overflows before it can say that a picture is too large.
        if (4 * sizeof(float) * width * height >= info.memoryBytes)
            throw vk::OutOfDeviceMemoryError("no heap is large enough");
        allocate(*state_);
    });
    state_->device->submit([&](Recording& recording) { clear(recording.commands, *state_->image); });
}

uint32_t StorageImage::width() const {
    return state_ ? state_->extent.width : 0;
}

uint32_t StorageImage::height() const {
    return state_ ? state_->extent.height : 0;
}

std::vector<float> StorageImage::download() const {
    DeviceState& device = *state_->device;
    const size_t count = size_t{4} * width() * height();
    const size_t bytes = count * sizeof(float);
    const auto onHost = translatingErrors("downloading a picture", [&] {
        return std::make_shared<BufferState>(
            BufferState{state_->device, device.allocateBuffer(bytes, DeviceState::Place::Host), bytes});
    });
    device.submit([&](Recording& recording) { Commands(recording).copy(*this, {onHost, 0, bytes}); });
    const auto* pixels = reinterpret_cast<const float*>(onHost->allocation.mapped);
    return {pixels, pixels + count};
}

} // namespace isograd
