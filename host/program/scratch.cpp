#include "program/scratch.h"

#include <utility>

namespace isograd {

std::vector<BufferRange> Scratch::provide(Device& device, std::span<const size_t> sizes) {
    std::vector<Buffer> buffers = std::exchange(buffers_, {});
    buffers.resize(sizes.size());
    std::vector<BufferRange> ranges;
    for (size_t i = 0; i < sizes.size(); ++i) {
        if (!buffers[i] || buffers[i].size() < sizes[i]) {
            // The old one must not stand in the way of the new.
            buffers[i] = {};
            buffers[i] = Buffer(device, sizes[i], purpose_);
        }
        ranges.push_back(buffers[i].range(0, sizes[i]));
    }
    buffers_ = std::move(buffers);
    return ranges;
}

} // namespace isograd
