#include "gpu/paced_dispatch.h"

#include <numbers>
#include <numeric>
#include <thread>

namespace isograd {
namespace {

/// So many are a fair sample of a picture.
constexpr double kBlocksPerSubmit = 32;

/// The fewest threads that keep a device busy.
uint32_t leastThreads(const DeviceInfo& device) {
    if (device.isSoftware)
        return 512 * std::max(std::thread::hardware_concurrency(), 2U);
    return device.kind == "discrete GPU" ? 1U << 16 : 1U << 13;
}

uint32_t divideUp(uint64_t count, uint64_t step) {
    return static_cast<uint32_t>((count + step - 1) / step);
}

uint64_t volume(PacedDispatch::Extent extent) {
    return uint64_t{extent[0]} * extent[1] * extent[2];
}

/// Steps of this length visit each of `count` places once, and any run of them is spread evenly.
uint64_t goldenStride(uint64_t count) {
    auto stride = static_cast<uint64_t>(static_cast<double>(count) / std::numbers::phi);
    while (std::gcd(stride, count) != 1)
        ++stride;
    return stride;
}

/// A dispatch that is cut into blocks of at most so many groups.
class Blocks {
public:
    Blocks(PacedDispatch::Extent groups, uint32_t groupsPerBlock) : groups_(groups) {
        for (size_t axis = 0; axis < groups.size(); ++axis) {
            counts_[axis] = divideUp(groups[axis], groupsPerBlock);
            size_[axis] = divideUp(groups[axis], counts_[axis]);
            counts_[axis] = divideUp(groups[axis], size_[axis]);
            groupsPerBlock /= size_[axis];
        }
    }

    uint64_t count() const { return volume(counts_); }

    GroupBlock at(uint64_t index) const {
        GroupBlock block;
        for (size_t axis = 0; axis < groups_.size(); ++axis) {
            block.first[axis] = static_cast<uint32_t>(index % counts_[axis]) * size_[axis];
            block.count[axis] = std::min(size_[axis], groups_[axis] - block.first[axis]);
            index /= counts_[axis];
        }
        return block;
    }

private:
    PacedDispatch::Extent groups_;
    PacedDispatch::Extent size_{};
    PacedDispatch::Extent counts_{};
};

} // namespace

double PacedDispatch::run(Device& device, Extent threads, Extent groupSize,
                          const std::function<void(Commands&)>& record) {
    Extent groups{};
    std::ranges::transform(threads, groupSize, groups.begin(), divideUp);
    return cover(groups, divideUp(leastThreads(device.info()), volume(groupSize)),
                 [&](std::span<const GroupBlock> blocks) {
                     return device.submit([&](Commands& commands) {
                         commands.restrictTo(blocks);
                         record(commands);
                     });
                 });
}

double PacedDispatch::cover(Extent groups, uint32_t leastGroups,
                            const std::function<double(std::span<const GroupBlock>)>& submit) {
    const auto total = static_cast<double>(volume(groups));
    if (total == 0)
        return 0;
    const double affordable = groupsPerSubmit_.amount();
    const double groupsPerBlock = affordable >= total ? total : affordable / kBlocksPerSubmit;
    const Blocks blocks(groups, static_cast<uint32_t>(std::clamp<double>(groupsPerBlock, leastGroups, UINT32_MAX)));
    const uint64_t stride = goldenStride(blocks.count());

    double sum = 0;
    uint64_t next = 0;
    for (uint64_t left = blocks.count(); left > 0;) {
        std::vector<GroupBlock> batch;
        double amount = 0;
        for (; left > 0 && amount < groupsPerSubmit_.amount(); --left) {
            amount += static_cast<double>(volume(batch.emplace_back(blocks.at(next)).count));
            next = (next + stride) % blocks.count();
        }
        const double seconds = submit(batch);
        // The time of a small remainder is mostly overhead.
        if (blocks.count() == 1 || amount >= groupsPerSubmit_.amount() || seconds > kSubmitSeconds / 2)
            groupsPerSubmit_.record(amount, seconds);
        sum += seconds;
    }
    return sum;
}

} // namespace isograd
