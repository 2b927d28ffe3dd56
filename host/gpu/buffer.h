#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace isograd {

class Device;
struct BufferState;

/// Bytes of a buffer, for binding, filling and copying. It keeps the memory alive.
struct BufferRange {
    std::shared_ptr<BufferState> buffer;
    size_t offset = 0;
    size_t size = 0;
};

/// Memory on the device. Sizes and offsets are in bytes. Whatever is submitted or downloaded after a write sees it.
class Buffer {
public:
    /// No memory: a buffer to assign to later.
    Buffer() = default;

    /// A buffer of zeros; its size may be 0. `purpose` ("the picture") names it in the SystemError for too little
    /// memory. A buffer may exceed DeviceInfo::maxStorageBufferRange, but must then be bound in ranges.
    Buffer(Device& device, size_t size, std::string_view purpose = "a buffer");

    /// A buffer that holds a copy of `values`: a vector, an array or a span.
    template <std::ranges::contiguous_range Values>
    static Buffer from(Device& device, const Values& values, std::string_view purpose = "a buffer") {
        Buffer buffer(device, std::span(values).size_bytes(), purpose);
        buffer.upload(values);
        return buffer;
    }

    Buffer(Buffer&&) noexcept = default;
    Buffer& operator=(Buffer&&) noexcept = default;

    explicit operator bool() const { return state_ != nullptr; }
    size_t size() const;
    /// For a kernel's pointer, which does not keep the memory alive. Throws SystemError if the device has no addresses.
    uint64_t address() const;

    BufferRange range(size_t offset, size_t size) const;
    operator BufferRange() const { return range(0, size()); } // NOLINT(google-explicit-constructor)

    void uploadBytes(std::span<const std::byte> bytes, size_t offset = 0);
    void downloadBytes(std::span<std::byte> bytes, size_t offset = 0) const;

    /// Lends a range piece by piece, which spares a copy. Pieces end between words. `read` must not use the device.
    void readBytes(size_t offset, size_t size, const std::function<void(std::span<const std::byte>)>& read) const;

    /// Sets every 32-bit word.
    void fill(uint32_t word = 0);

    template <std::ranges::contiguous_range Values>
    void upload(const Values& values, size_t offset = 0) {
        static_assert(std::is_trivially_copyable_v<std::ranges::range_value_t<Values>>);
        uploadBytes(std::as_bytes(std::span(values)), offset);
    }

    /// `count` values that start `offset` bytes in.
    template <typename T>
    std::vector<T> download(size_t count, size_t offset = 0) const {
        static_assert(std::is_trivially_copyable_v<T>);
        std::vector<T> values(count);
        downloadBytes(std::as_writable_bytes(std::span(values)), offset);
        return values;
    }

    template <typename T>
    std::vector<T> download() const {
        return download<T>(size() / sizeof(T));
    }

private:
    std::shared_ptr<BufferState> state_;
};

} // namespace isograd
