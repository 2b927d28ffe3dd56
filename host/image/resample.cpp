#include "image/resample.h"

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

/// The share that one old pixel has in a new one, along one axis.
struct Tap {
    int from;
    float weight;
};

/// How much of a pixel's colour lies before a place, which is measured from the pixel's centre.
double shareBefore(double place, Reconstruction reconstruction) {
    if (reconstruction == Reconstruction::Nearest)
        return std::clamp(place + 0.5, 0.0, 1.0);
    const double x = std::clamp(place, -1.0, 1.0);
    return 0.5 + x - x * std::abs(x) / 2;
}

std::vector<Tap> tapsFor(int to, int oldSize, int newSize, Reconstruction reconstruction, bool wraps) {
    const double step = static_cast<double>(oldSize) / newSize;
    const double start = to * step;
    const double end = start + step;
    std::vector<Tap> taps;
    for (int from = static_cast<int>(start) - 1; from <= static_cast<int>(end) + 1; ++from) {
        const double center = from + 0.5;
        const double share = shareBefore(end - center, reconstruction) - shareBefore(start - center, reconstruction);
        if (share > 0)
            taps.push_back({wraps ? (from + oldSize) % oldSize : std::clamp(from, 0, oldSize - 1),
                            static_cast<float>(share / step)});
    }
    return taps;
}

} // namespace

Image resample(const Image& image, int width, int height, Reconstruction reconstruction) {
    Image result(width, height, glm::vec4(0));
    std::vector<std::vector<Tap>> columns;
    columns.reserve(static_cast<size_t>(width));
    for (int x = 0; x < width; ++x)
        columns.push_back(tapsFor(x, image.width(), width, reconstruction, true));

    for (int y = 0; y < height; ++y)
        for (const Tap& row : tapsFor(y, image.height(), height, reconstruction, false))
            for (int x = 0; x < width; ++x)
                for (const Tap& column : columns[static_cast<size_t>(x)])
                    result.at(x, y) += image.at(column.from, row.from) * (column.weight * row.weight);
    return result;
}

} // namespace isograd
