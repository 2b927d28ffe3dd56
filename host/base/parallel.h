#pragma once

#include "base/cancellation.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace isograd {

/// Whether a loop looks for a cancellation itself. Its work may do so either way.
enum class OnCancel { Stop, Finish };

/// Calls `work(index)` for each index below `count`, on all cores, which take `grain` of them at a time.
template <OnCancel onCancel = OnCancel::Stop, typename Work>
void parallelFor(size_t count, size_t grain, Work work) {
    std::atomic<size_t> next = 0;
    const auto takeTurns = [&, token = cancellationToken()] {
        const CancellationScope scope(token);
        for (size_t first = next.fetch_add(grain); first < count; first = next.fetch_add(grain)) {
            if constexpr (onCancel == OnCancel::Stop)
                throwIfCancelled();
            for (size_t index = first; index < std::min(first + grain, count); ++index)
                work(index);
        }
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min<size_t>(std::thread::hardware_concurrency(), count / grain))
        helpers.push_back(std::async(std::launch::async, takeTurns));
    takeTurns();
    for (std::future<void>& helper : helpers)
        helper.get();
}

} // namespace isograd
