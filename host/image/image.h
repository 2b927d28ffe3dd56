#pragma once

#include <glm/vec4.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace isograd {

inline constexpr int kMaxImageSide = 16384;
inline constexpr std::int64_t kMaxImagePixels = std::int64_t{1} << 25; ///< 8192 x 4096, or 512 MiB of floats

/// Throws InputError unless an image of this size has pixels and is within the limits above.
void checkImageSize(std::int64_t width, std::int64_t height);

/// A picture in memory: linear Rec. 709 red, green and blue, and alpha. Row 0 is the top.
class Image {
public:
    Image() = default;

    /// Throws InputError, before allocating, if the size is beyond the limits.
    Image(int width, int height, glm::vec4 fill = {0, 0, 0, 1});

    int width() const { return width_; }
    int height() const { return height_; }

    glm::vec4& at(int x, int y) { return pixels_[index(x, y)]; }
    const glm::vec4& at(int x, int y) const { return pixels_[index(x, y)]; }

    /// Row after row with no padding, as a kernel's buffer of float4 holds them.
    std::span<glm::vec4> pixels() { return pixels_; }
    std::span<const glm::vec4> pixels() const { return pixels_; }

    bool operator==(const Image&) const = default;

private:
    std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) + static_cast<std::size_t>(x);
    }

    int width_ = 0;
    int height_ = 0;
    std::vector<glm::vec4> pixels_;
};

/// Gives each pixel its alpha. With none, the image stays as it is.
Image withAlpha(Image image, std::span<const float> alpha);

/// Divides colours by their alpha. Renders and EXR files hold them multiplied by it, and PNG files do not.
Image unpremultiplied(Image image);

/// The root of the mean squared difference over red, green and blue. Throws InputError if the sizes differ.
double rmse(const Image& a, const Image& b);

} // namespace isograd
