#pragma once

#include "base/cancellation.h"
#include "compiler/compiler.h"

#include <chrono>
#include <future>
#include <thread>

namespace isograd {

/// Work that compiles, on a thread of its own. Destroying the job ends its compilation, even one that hangs.
template <typename Result>
class Job {
public:
    template <typename Work>
    explicit Job(Work work) {
        std::packaged_task<Result()> task(std::move(work));
        result_ = task.get_future();
        thread_ = std::jthread([task = std::move(task)](const std::stop_token& token) mutable {
            const CancellationScope scope(token);
            task();
        });
    }

    bool isDone() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

    /// Does not wait. A driver that is making a pipeline cannot be stopped, so the job may go on for a while.
    void cancel() { thread_.request_stop(); }

    /// Returns what the work returned, or throws what it threw. Call it once.
    Result take() { return result_.get(); }

private:
    std::future<Result> result_;
    std::jthread thread_;
};

} // namespace isograd
