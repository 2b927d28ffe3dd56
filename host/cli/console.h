#pragma once

#include "isograd/monitor.h"

#include <chrono>

namespace isograd {

/// Shows the library's messages on standard error, and there its progress too if that is a terminal. The bar goes with
/// the object, so make one for each call: `scene.render({}, Console().monitor())`.
class Console {
public:
    Console() = default;
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() { wipe(); }

    Monitor monitor(std::stop_token stop = {});

private:
    using Clock = std::chrono::steady_clock;

    void wipe();
    void show(const Progress& progress);
    void say(const Message& message);

    /// The first that was told of the task under way.
    Progress first_;
    double lastFraction_ = 0;
    Clock::time_point begun_;
    Clock::time_point drawn_;
    bool isDrawn_ = false;
};

} // namespace isograd
