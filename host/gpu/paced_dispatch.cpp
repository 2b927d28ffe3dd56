#include "gpu/paced_dispatch.h"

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

/// The numbers below `count`, in an order of which any run is spread evenly: that of the golden ratio's multiples.
std::vector<uint32_t> goldenOrder(uint64_t count) {
    std::vector<uint32_t> turns(count);
    std::iota(turns.begin(), turns.end(), 0);
    // The product wraps around, and so is the fraction of turn / phi.
    std::ranges::sort(turns, {}, [](uint32_t turn) { return turn * 0x9E3779B9U; });
    std::vector<uint32_t> order(count);
    for (uint32_t place = 0; place < count; ++place)
        order[turns[place]] = place;
    return order;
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
    const std::vector<uint32_t> order = goldenOrder(blocks.count());

    double sum = 0;
    double done = 0;
    for (size_t next = 0; next < order.size();) {
        // A small sample may have missed what is dear, so none is much larger than all before it.
        const double wanted = std::min(groupsPerSubmit_.amount(), std::max(affordable, done));
        std::vector<GroupBlock> batch;
        double amount = 0;
        while (next < order.size() && amount < wanted)
            amount += static_cast<double>(volume(batch.emplace_back(blocks.at(order[next++])).count));
        const double seconds = submit(batch);
        sum += seconds;
        done += amount;
        // The time of a small remainder is mostly overhead. One cheap submit does not outweigh those before it.
        if (order.size() == 1 || amount >= wanted || seconds > kSubmitSeconds / 2)
            groupsPerSubmit_.record(amount, std::max(seconds, sum * amount / done));
    }
    return sum;
}

} // namespace isograd
