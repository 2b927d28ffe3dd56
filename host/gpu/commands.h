#pragma once

#include "gpu/buffer.h"
#include "gpu/pipeline.h"
#include "gpu/storage_image.h"

#include <array>
#include <variant>

namespace isograd {

struct Recording;

/// What fills a BindingSlot: a storage buffer, the bytes of a uniform buffer (copied when recorded), or a storage
/// image.
using Resource = std::variant<BufferRange, std::span<const std::byte>, StorageImage>;

/// Some of the thread groups of a dispatch.
struct GroupBlock {
    std::array<uint32_t, 3> first{};
    std::array<uint32_t, 3> count{};
};

/// The work of one Device::submit. Each command sees everything that the ones before it wrote.
class Commands {
public:
    explicit Commands(Recording& recording) : recording_(recording) {}

    /// `resources` go with the pipeline's slots, in their order. Most code calls Kernel::dispatch instead.
    void dispatch(const Pipeline& pipeline, std::span<const Resource> resources,
                  std::span<const std::byte> pushConstants, std::array<uint32_t, 3> groups);

    /// From now on, a dispatch runs only these of its groups. They must outlive the recording. See PacedDispatch.
    void restrictTo(std::span<const GroupBlock> blocks) { blocks_ = blocks; }

    /// Sets every 32-bit word of the range.
    void fill(const BufferRange& range, uint32_t word = 0);

    /// Copies all of `from` to the start of `to`.
    void copy(const BufferRange& from, const BufferRange& to);

    /// Copies the pixels, four floats each and row 0 first, to the start of `to`.
    void copy(const StorageImage& from, const BufferRange& to);

private:
    Recording& recording_;
    std::span<const GroupBlock> blocks_;
};

} // namespace isograd
