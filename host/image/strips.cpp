#include "image/strips.h"

#include "image/label.h"
#include "isograd/error.h"

#include <algorithm>

namespace isograd {

int stripStart(int width, int index, int count) {
    return static_cast<int>(std::int64_t{width} * index / count);
}

Image joinStrips(std::span<const Image> images) {
    if (images.empty())
        throw InputError("there are no pictures to compare");
    Image joined = images.front();
    const auto count = static_cast<int>(images.size());
    for (int strip = 0; const Image& image : images) {
        if (image.width() != joined.width() || image.height() != joined.height())
            throw InputError("pictures that are compared in strips must have one size");
        const int begin = stripStart(joined.width(), strip, count);
        const int end = stripStart(joined.width(), ++strip, count);
        for (int y = 0; y < joined.height(); ++y)
            for (int x = begin; x < end; ++x)
                joined.at(x, y) = image.at(x, y);
    }
    return joined;
}

void labelStrips(Image& image, std::span<const std::string> labels) {
    constexpr int kNarrowestRuledStrip = 8; // Lines between narrower strips would hide most of the picture.
    const auto count = static_cast<int>(labels.size());
    const float size = labelSizeFor(image);
    const int lineWidth = std::max(static_cast<int>(size / 20), 1);
    for (int strip = 0; const std::string& label : labels) {
        const int begin = stripStart(image.width(), strip, count);
        const int end = stripStart(image.width(), ++strip, count);
        if (begin > 0 && end - begin >= kNarrowestRuledStrip * lineWidth)
            fillRectangle(image, {begin, 0}, {lineWidth, image.height()}, glm::vec3(0));
        const auto width = static_cast<float>(end - begin);
        drawLabel(image, label, {static_cast<float>(begin) + width / 2, size / 2}, size, width - size / 2);
    }
}

} // namespace isograd
