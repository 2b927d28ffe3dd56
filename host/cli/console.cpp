#include "cli/console.h"

#include "cli/common.h"
#include "isograd/console.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace isograd {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";
constexpr std::chrono::milliseconds kBetweenDraws(100);
constexpr size_t kBarWidth = 24;

std::string describeTimeLeft(double seconds) {
    const auto whole = static_cast<long>(std::ceil(std::min(seconds, 1e9)));
    if (whole >= 3600)
        return fmt::format("{} h {:02} min left", whole / 3600, whole / 60 % 60);
    return fmt::format("{}:{:02} left", whole / 60, whole % 60);
}

} // namespace

Monitor Console::monitor(std::stop_token stop) {
    return {[this](const Progress& progress) { show(progress); }, [this](const Message& message) { say(message); },
            std::move(stop)};
}

void Console::wipe() {
    if (std::exchange(isDrawn_, false))
        std::fputs(kWipeLine, stderr);
}

void Console::say(const Message& message) {
    constexpr std::array kPrefixes{"", "note: ", "warning: "};
    wipe();
    printMessage(kPrefixes.at(static_cast<size_t>(message.level)) + message.text);
}

void Console::show(const Progress& progress) {
    const double fraction = progress.fraction > 0 ? std::min(progress.fraction, 1.0) : 0;
    const Clock::time_point now = Clock::now();
    // The rate is taken from a task's first report on, so that compiling, or work that was resumed, does not count.
    if (std::exchange(lastFraction_, fraction) > fraction || progress.task != first_.task) {
        first_ = {progress.task, fraction};
        begun_ = drawn_ = now;
    }
    const size_t columns = now - drawn_ < kBetweenDraws ? 0 : terminalColumns();
    if (columns == 0)
        return;

    const double seconds = std::chrono::duration<double>(now - begun_).count();
    const std::string timeLeft =
        fraction > first_.fraction ? describeTimeLeft(seconds * (1 - fraction) / (fraction - first_.fraction)) : "";
    const std::string bar(static_cast<size_t>(fraction * kBarWidth), '#');
    const std::string line = fmt::format("{} [{:<{}}] {:3.0f}%  {}  {}", progress.task, bar, kBarWidth, 100 * fraction,
                                         timeLeft, progress.detail);
    std::fputs((kWipeLine + line.substr(0, columns - 1)).c_str(), stderr);
    isDrawn_ = true;
    drawn_ = now;
}

} // namespace isograd
