#include "gpu/buffer.h"

#include "gpu/commands.h"
#include "gpu/state.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>

namespace isograd {
namespace {

constexpr size_t kMaxStagingBytes = size_t{16} << 20;

/// Splits a transfer into pieces that fit the staging buffer, and calls `transfer(staging, start, size)` for each.
template <typename Transfer>
void throughStaging(DeviceState& device, size_t size, Transfer transfer) {
    const std::scoped_lock lock(device.stagingMutex);
    const size_t pieceSize = std::min(std::bit_ceil(size), kMaxStagingBytes);
    if (device.staging.size < pieceSize)
        device.staging = translatingErrors("preparing a transfer",
                                           [&] { return device.allocateBuffer(pieceSize, DeviceState::Place::Host); });
    for (size_t start = 0; start < size; start += pieceSize)
        transfer(device.staging, start, std::min(pieceSize, size - start));
}

void copyNow(DeviceState& device, const Allocation& from, const Allocation& to, vk::BufferCopy region) {
    device.submit([&](Recording& recording) {
        recording.barrier();
        recording.commands.copyBuffer(*from.buffer, *to.buffer, region);
    });
}

/// The most that fits in a command.
constexpr size_t kMostInlineBytes = 65536;

/// A buffer that has gone by the next submit needs no writing.
template <typename Write>
void writeLater(const std::shared_ptr<BufferState>& buffer, Write write) {
    buffer->device->postpone([weak = std::weak_ptr(buffer), write = std::move(write)](Recording& recording) {
        if (const std::shared_ptr<BufferState> live = weak.lock())
            write(recording, live);
    });
}

} // namespace

Buffer::Buffer(Device& device, size_t size, std::string_view purpose) {
    const size_t padded = std::max(size, size / 16 * 16 + 16); // Never empty, and whole words for `fill`.
    const std::string activity = fmt::format("allocating {} MiB for {}", (size >> 20) + 1, purpose);
    state_ = std::make_shared<BufferState>(BufferState{
        device.state(),
        translatingErrors(activity, [&] { return device.state()->allocateBuffer(padded, DeviceState::Place::Device); }),
        size});
    fill(0);
}

size_t Buffer::size() const {
    return state_ ? state_->size : 0;
}

uint64_t Buffer::address() const {
    const BufferState& state = *range(0, 0).buffer;
    if (!state.device->info.hasBufferAddresses)
        throw SystemError(
            fmt::format("tensors need Vulkan's bufferDeviceAddress, which {} lacks; choose another with --device",
                        state.device->info.name));
    return state.device->handle.getBufferAddress({.buffer = *state.allocation.buffer});
}

BufferRange Buffer::range(size_t offset, size_t size) const {
    if (!state_)
        throw std::logic_error("a Buffer with no memory was used");
    if (offset > state_->size || size > state_->size - offset)
        throw std::out_of_range(fmt::format("{} bytes at {} lie outside a buffer of {}", size, offset, state_->size));
    return {state_, offset, size};
}

void Buffer::uploadBytes(std::span<const std::byte> bytes, size_t offset) {
    const BufferState& to = *range(offset, bytes.size()).buffer;
    if (!bytes.empty() && bytes.size() <= kMostInlineBytes && bytes.size() % 4 == 0 && offset % 4 == 0) {
        writeLater(state_,
                   [offset, copy = std::vector(bytes.begin(), bytes.end())](Recording& recording, const auto& live) {
                       recording.inUse.push_back(live);
                       recording.barrier();
                       recording.commands.updateBuffer<std::byte>(*live->allocation.buffer, offset, copy);
                   });
        return;
    }
    throughStaging(*to.device, bytes.size(), [&](const Allocation& staging, size_t start, size_t size) {
        std::memcpy(staging.mapped, bytes.data() + start, size);
        copyNow(*to.device, staging, to.allocation, {0, offset + start, size});
    });
}

void Buffer::downloadBytes(std::span<std::byte> bytes, size_t offset) const {
    auto next = bytes.begin();
    readBytes(offset, bytes.size(),
              [&](std::span<const std::byte> piece) { next = std::ranges::copy(piece, next).out; });
}

void Buffer::readBytes(size_t offset, size_t size, const std::function<void(std::span<const std::byte>)>& read) const {
    const BufferState& from = *range(offset, size).buffer;
    throughStaging(*from.device, size, [&](const Allocation& staging, size_t start, size_t pieceSize) {
        copyNow(*from.device, from.allocation, staging, {offset + start, 0, pieceSize});
        read({staging.mapped, pieceSize});
    });
}

void Buffer::fill(uint32_t word) {
    writeLater(range(0, 0).buffer, [word](Recording& recording, const auto& live) {
        Commands(recording).fill({live, 0, live->size}, word);
    });
}

} // namespace isograd
