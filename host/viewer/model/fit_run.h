#pragma once

#include "optimize/fitter.h"

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace isograd {

/// A fit on a thread and a program of its own, which can be paused and steered. It starts at once.
class FitRun {
public:
    /// How far it has come.
    struct State {
        /// Rises with every change.
        uint64_t revision = 0;
        /// Both are empty until the fit's kernels have been compiled.
        std::vector<FitNumber> numbers;
        std::vector<float> values;
        /// One for each step.
        std::vector<float> losses;
        float progress = 0;
        bool isPaused = false;
        /// Set when there is nothing more to do.
        std::optional<FitVerdict> verdict;
        /// What ended the fit, if it failed.
        std::string error;
    };

    FitRun(Context& context, Scene scene);

    State state() const;

    /// These take hold after the step that is under way. Moving a number takes a finished fit up again.
    void setPaused(bool isPaused);
    void setLocked(size_t index, bool isLocked);
    void setValue(size_t index, float value);

    /// Asks it to end. Destroying it then waits only if it has not yet done so.
    void stop() { thread_.request_stop(); }
    bool hasEnded() const { return hasEnded_; }

private:
    void run(Context& context, Scene scene, const std::stop_token& token);
    /// Waits until there is a step to take, and tells the fitter what the user has changed. False if it is to stop.
    bool steer(Program& program, Fitter& fitter, const std::stop_token& token);
    void publish(const Program& program, const Fitter& fitter, std::optional<FitVerdict> verdict);

    /// What the numbers' fields point to.
    std::vector<std::shared_ptr<const Layout>> layouts_;
    mutable std::mutex mutex_;
    std::condition_variable_any wake_;
    State state_;
    std::map<size_t, float> movedValues_;
    bool isSteered_ = false;
    std::atomic<bool> hasEnded_ = false;
    std::jthread thread_;
};

} // namespace isograd
