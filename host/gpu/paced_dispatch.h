#pragma once

#include "gpu/commands.h"
#include "gpu/device.h"
#include "gpu/pacer.h"

namespace isograd {

/// Runs one dispatch as a series of short submits, and remembers its cost for the next time. Work that is known to fit
/// is one submit.
///
/// A picture's cost is uneven: the horizon may take a hundred times as long as the sky above it. So each submit takes
/// blocks from all over the dispatch, and its time foretells that of the next.
class PacedDispatch {
public:
    using Extent = std::array<uint32_t, 3>;

    /// `record` is called for each submit, and gives the whole dispatch of so many threads. Returns the seconds on the
    /// device.
    double run(Device& device, Extent threads, Extent groupSize, const std::function<void(Commands&)>& record);

    /// The plan behind `run`. `submit` runs some blocks and returns their seconds. No block needs to be smaller than
    /// `leastGroups`.
    double cover(Extent groups, uint32_t leastGroups, const std::function<double(std::span<const GroupBlock>)>& submit);

private:
    /// Half of what a submit may take, since the blocks are only a sample.
    Pacer groupsPerSubmit_{1, kSubmitSeconds / 2};
};

} // namespace isograd
