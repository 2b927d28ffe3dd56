#include "image/cut_out.h"

#include "image/color.h"

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

namespace isograd {
namespace {

// Contrasts are the largest difference of a channel from the border's median, in sRGB codes from 0 to 1.

/// Half of a plain border is nearer to its median than this.
constexpr float kPlainContrast = 0.05F;
/// Above a camera's noise.
constexpr float kLeastContrast = 0.04F;
/// Of the longer side: specks narrower than the first are dropped, and cracks narrower than the second are filled.
constexpr float kSpeck = 0.003F;
constexpr float kCrack = 0.015F;

using Bits = std::vector<uint8_t>;

float quantileOf(std::vector<float> values, double share) {
    const auto at = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), at, values.end());
    return *at;
}

template <typename Result = float, typename Function>
std::vector<Result> alongBorder(const Image& image, Function valueAt) {
    const auto width = static_cast<size_t>(image.width());
    std::vector<Result> values;
    for (size_t x = 0; x < width; ++x)
        values.insert(values.end(), {valueAt(x), valueAt(image.pixels().size() - 1 - x)});
    for (size_t row = 0; row < image.pixels().size(); row += width)
        values.insert(values.end(), {valueAt(row), valueAt(row + width - 1)});
    return values;
}

std::vector<float> contrastsOf(const Image& photograph) {
    std::vector<float> contrasts(photograph.pixels().size());
    for (int channel = 0; channel < 3; ++channel) {
        const auto code = [&](size_t i) {
            return linearToSrgb(std::clamp(photograph.pixels()[i][channel], 0.0F, 1.0F));
        };
        const float background = quantileOf(alongBorder(photograph, code), 0.5);
        for (size_t i = 0; i < contrasts.size(); ++i)
            contrasts[i] = std::max(contrasts[i], std::abs(code(i) - background));
    }
    return contrasts;
}

/// The threshold that leaves the most variance between its two classes (Otsu, 1979).
float bestSplit(const std::vector<float>& contrasts) {
    constexpr size_t kBins = 256;
    std::array<double, kBins> counts{};
    for (const float contrast : contrasts)
        ++counts.at(std::min(static_cast<size_t>(contrast * kBins), kBins - 1));
    const auto count = static_cast<double>(contrasts.size());
    double sum = 0;
    for (size_t bin = 0; bin < kBins; ++bin)
        sum += counts.at(bin) * static_cast<double>(bin);
    std::pair<double, size_t> best;
    double countBelow = 0;
    double sumBelow = 0;
    for (size_t bin = 0; bin < kBins; ++bin) {
        countBelow += counts.at(bin);
        sumBelow += counts.at(bin) * static_cast<double>(bin);
        if (countBelow > 0 && countBelow < count)
            best = std::max(
                best, {std::pow(sum * countBelow / count - sumBelow, 2) / (countBelow * (count - countBelow)), bin});
    }
    return static_cast<float>(best.second + 1) / kBins;
}

/// Spreads `bit` by `radius` along the rows and the columns.
Bits grown(Bits bits, size_t width, size_t radius, uint8_t bit) {
    const size_t height = bits.size() / width;
    for (const bool isAlongRows : {true, false}) {
        const size_t length = isAlongRows ? width : height;
        std::vector<size_t> before(length + 1);
        for (size_t line = 0; line < bits.size() / length; ++line) {
            const auto at = [&](size_t i) -> uint8_t& {
                return bits[isAlongRows ? line * width + i : i * width + line];
            };
            for (size_t i = 0; i < length; ++i)
                before[i + 1] = before[i] + (at(i) == bit ? 1 : 0);
            for (size_t i = 0; i < length; ++i)
                if (before[std::min(i + radius + 1, length)] > before[i - std::min(i, radius)])
                    at(i) = bit;
        }
    }
    return bits;
}

/// Clears the regions that hold any of the seeds, and returns their pixels.
std::vector<size_t> drain(Bits& bits, size_t width, const std::vector<size_t>& seeds) {
    std::vector<size_t> drained;
    const auto take = [&](size_t i) {
        if (i < bits.size() && std::exchange(bits[i], 0) != 0)
            drained.push_back(i);
    };
    std::ranges::for_each(seeds, take);
    for (size_t next = 0; next < drained.size();) {
        const size_t i = drained[next++];
        for (const size_t neighbour :
             {i - width, i + width, i % width > 0 ? i - 1 : i, (i + 1) % width > 0 ? i + 1 : i})
            take(neighbour);
    }
    return drained;
}

} // namespace

std::optional<Image> cutOut(const Image& photograph) {
    const std::vector<float> contrasts = contrastsOf(photograph);
    const std::vector<float> border = alongBorder(photograph, [&](size_t i) { return contrasts[i]; });
    if (quantileOf(border, 0.5) > kPlainContrast)
        return std::nullopt;
    // Whatever reaches the border is background, unless it stands out as much as the object.
    const float sure = std::max(std::min(1.5F * quantileOf(border, 0.98), bestSplit(contrasts)), kLeastContrast);
    if (quantileOf(border, 0.9) > sure)
        return std::nullopt;

    const auto width = static_cast<size_t>(photograph.width());
    const auto side = static_cast<float>(std::max(photograph.width(), photograph.height()));
    const auto speck = static_cast<size_t>(kSpeck * side);
    const auto crack = static_cast<size_t>(kCrack * side / 2);
    const float faint = sure / 3;
    const auto between = [&](float low, float high) {
        Bits bits(contrasts.size());
        std::ranges::transform(contrasts, bits.begin(),
                               [&](float contrast) { return contrast > low && contrast <= high; });
        return grown(grown(std::move(bits), width, speck, 0), width, speck, 1);
    };

    // A faint patch is a cloth or a table if it reaches the border, and else a shadow if it touches the object.
    Bits patches = between(faint, sure);
    drain(patches, width, alongBorder<size_t>(photograph, std::identity()));
    Bits bits = between(sure, INFINITY);
    const Bits near = grown(bits, width, crack, 1);
    std::vector<size_t> touching;
    for (size_t i = 0; i < near.size(); ++i)
        if (near[i] != 0 && patches[i] != 0)
            touching.push_back(i);
    for (const size_t i : drain(patches, width, touching))
        bits[i] = 1;
    bits = grown(grown(std::move(bits), width, crack, 1), width, crack, 0);

    // A crack that shows the background itself is a gap.
    Image mask(photograph.width(), photograph.height());
    bool hasObject = false;
    for (size_t i = 0; i < bits.size(); ++i)
        if (bits[i] != 0 && contrasts[i] > faint) {
            mask.pixels()[i] = glm::vec4(1);
            hasObject = true;
        }
    return hasObject ? std::optional(std::move(mask)) : std::nullopt;
}

} // namespace isograd
