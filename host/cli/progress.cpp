#include "cli/progress.h"

#include <fmt/core.h>

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace isograd {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";
constexpr double kSecondsBetweenDraws = 0.1;
constexpr size_t kBarWidth = 24;

std::string describeTimeLeft(double seconds) {
    const auto whole = static_cast<long>(std::ceil(std::min(seconds, 1e9)));
    if (whole >= 3600)
        return fmt::format("{} h {:02} min left", whole / 3600, whole / 60 % 60);
    return fmt::format("{}:{:02} left", whole / 60, whole % 60);
}

size_t terminalWidth() {
    winsize size = {};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

ProgressBar::ProgressBar(std::string label) : label_(std::move(label)), isTerminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (isDrawn_)
        std::fputs(kWipeLine, stderr);
}

void ProgressBar::update(double fraction, std::string_view detail) {
    fraction = fraction > 0 ? std::min(fraction, 1.0) : 0;
    // The rate is taken from the first update on, so that compiling, or work that was resumed, does not count.
    if (firstFraction_ < 0) {
        firstFraction_ = fraction;
        sinceFirst_.restart();
    }
    if (!isTerminal_ || sinceDrawn_.seconds() < kSecondsBetweenDraws)
        return;

    const std::string timeLeft =
        fraction > firstFraction_
            ? describeTimeLeft(sinceFirst_.seconds() * (1 - fraction) / (fraction - firstFraction_))
            : "";
    const std::string bar(static_cast<size_t>(fraction * kBarWidth), '#');
    const std::string line =
        fmt::format("{} [{:<{}}] {:3.0f}%  {}  {}", label_, bar, kBarWidth, 100 * fraction, timeLeft, detail);
    std::fputs((kWipeLine + line.substr(0, terminalWidth() - 1)).c_str(), stderr);
    isDrawn_ = true;
    sinceDrawn_.restart();
}

} // namespace isograd
