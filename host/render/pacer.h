#pragma once

#include <algorithm>

namespace isograd {

/// Desktop drivers end a submit after about two seconds. This leaves room for work that turns out much slower.
constexpr double kSubmitSeconds = 0.2;

/// Learns how much work fits a given time.
class Pacer {
public:
    Pacer(double firstAmount, double seconds) : amount_(firstAmount), seconds_(seconds) {}

    double amount() const { return amount_; }

    /// A small piece of work says little about a large one, so the amount grows by steps.
    void record(double amount, double seconds) {
        const double fitting = amount * seconds_ / std::max(seconds, 1e-9);
        amount_ = std::clamp(fitting, 1.0, std::max(amount_, kMostGrowth * amount));
    }

private:
    static constexpr double kMostGrowth = 16;

    double amount_;
    double seconds_;
};

} // namespace isograd
