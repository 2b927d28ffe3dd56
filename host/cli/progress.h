#pragma once

#include "base/stopwatch.h"

#include <string>
#include <string_view>

namespace isograd {

/// A bar with the time left, on standard error if that is a terminal. It wipes itself when it is destroyed.
class ProgressBar {
public:
    explicit ProgressBar(std::string label);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// `fraction` runs from 0 to 1. Call it as often as is convenient.
    void update(double fraction, std::string_view detail = "");

private:
    std::string label_;
    bool isTerminal_;
    bool isDrawn_ = false;
    double firstFraction_ = -1;
    Stopwatch sinceFirst_;
    Stopwatch sinceDrawn_;
};

} // namespace isograd
