#pragma once

#include "gpu/buffer.h"

#include <mutex>
#include <string>

namespace isograd {

/// Memory that a job needs only while it runs. Jobs take turns with it, so many scenes cost no more than one.
class Scratch {
public:
    /// As for a `Buffer`.
    explicit Scratch(std::string purpose) : purpose_(std::move(purpose)) {}

    /// The buffers are the holder's until the lock ends.
    std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

    /// Buffers of these sizes, which hold whatever the last job left. After a SystemError, all memory is free.
    std::vector<BufferRange> provide(Device& device, std::span<const size_t> sizes);

private:
    std::string purpose_;
    std::mutex mutex_;
    std::vector<Buffer> buffers_;
};

} // namespace isograd
