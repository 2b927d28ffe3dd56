#include "viewer/model/helpers.h"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cmath>

namespace isograd {

float tidy(float number, float step) {
    if (!std::isnormal(step))
        return number;
    const double unit = std::pow(10.0, std::floor(std::log10(std::abs(step))));
    return static_cast<float>(std::round(number / unit) * unit) + 0.0F; // The sum turns -0 into 0.
}

std::string caseFolded(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

double clockSeconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace isograd
