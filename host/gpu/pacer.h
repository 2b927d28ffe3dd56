#pragma once

#include <algorithm>
#include <cmath>

namespace isograd {

/// Drivers end a long submit: Intel's on Linux after 0.64 s. This leaves room for work that turns out slower.
constexpr double kSubmitSeconds = 0.2;

/// Learns how much work fits a given time.
class Pacer {
public:
    Pacer(double firstAmount, double seconds) : amount_(firstAmount), seconds_(seconds) {}

    double amount() const { return amount_; }

    /// A small piece of work says little about a large one. So the amount grows only to the geometric mean of what was
    /// measured and what should fit, and the farther it reaches, the more room is left for a surprise.
    void record(double amount, double seconds) {
        const double fitting = amount * seconds_ / std::max(seconds, 1e-9);
        const double trusted = std::min(std::sqrt(amount * fitting), kMostGrowth * amount);
        amount_ = std::max(std::min(fitting, std::max(amount_, trusted)), 1.0);
    }

private:
    static constexpr double kMostGrowth = 16;

    double amount_;
    double seconds_;
};

} // namespace isograd
