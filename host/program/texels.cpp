#include "program/texels.h"

#include "image/image_file.h"
#include "image/resample.h"
#include "isograd/error.h"
#include "program/kernel.h"
#include "program/sky_tables.h"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace isograd {
namespace {

// These mirror slang/isograd/image.slang and slang/engine/scene/texels.slang.
constexpr int kImageLevels = 17;
constexpr float kLargestRoot = 511;
constexpr int kMostHalvings = 31;
constexpr uint32_t kBufferBit = 31;

struct ImageLevel {
    glm::uvec2 size;
    uint32_t address;
    float unit;
};

struct SamplingGrid {
    glm::uvec2 size{0};
    uint32_t start = 0;
    uint32_t padding = 0;
};

float largestChannel(const glm::vec4& color) {
    return std::max({color.r, color.g, color.b});
}

float brightest(const Image& image) {
    float peak = 0;
    for (const glm::vec4& color : image.pixels())
        peak = std::max(peak, largestChannel(color));
    return peak;
}

/// Leaves only values that light can have.
void sanitize(Image& image) {
    float peak = 0;
    for (const glm::vec4& color : image.pixels())
        for (const float value : {color.r, color.g, color.b})
            peak = std::isfinite(value) ? std::max(peak, value) : peak;
    for (glm::vec4& color : image.pixels())
        for (int channel = 0; channel < 3; ++channel)
            color[channel] = color[channel] > 0 ? std::min(color[channel], peak) : 0;
}

/// Packs channels in [0, 1]. Square roots keep the weak channels of a strong colour as fine as 8-bit sRGB does.
uint32_t packTexel(const glm::vec4& color) {
    int exponent = 0;
    std::frexp(largestChannel(color), &exponent);
    const auto halvings = static_cast<uint32_t>(std::clamp(-exponent, 0, kMostHalvings));
    const auto root = [&](float value) {
        return static_cast<uint32_t>(std::lrint(std::sqrt(value * static_cast<float>(1U << halvings)) * kLargestRoot));
    };
    return root(color.r) | root(color.g) << 9U | root(color.b) << 18U | halvings << 27U;
}

/// The buffers' contents, filled one image at a time.
class Packer {
public:
    explicit Packer(uint64_t maxBufferBytes)
        : capacity_(std::min(maxBufferBytes / sizeof(uint32_t), uint64_t{1} << kBufferBit)) {}

    void add(const ImageUse& use) {
        Image image = readImage(use.file, use.linear ? Transfer::Linear : Transfer::Srgb).image;
        sanitize(image);
        grids.push_back(use.isEnvironment ? addSamplingTable(image) : SamplingGrid{});

        // A texture's levels halve down to one texel. A sky's would pinch at the poles, so its last ones are blurred.
        const int fullHeight = image.height();
        addLevel(image);
        for (int level = 1; level < kImageLevels; ++level) {
            const float texelAngle = std::ldexp(std::numbers::pi_v<float>, level) / static_cast<float>(fullHeight);
            if (use.isEnvironment && image.height() <= kBlurredSkyHeight && texelAngle < 2 * std::numbers::pi) {
                addLevel(blurSky(image, texelAngle));
            } else if (use.isEnvironment ? image.height() > kBlurredSkyHeight : image.pixels().size() > 1) {
                image = resample(image, std::max(image.width() / 2, 1), std::max(image.height() / 2, 1));
                addLevel(image);
            } else {
                levels.push_back(levels.back());
            }
        }
    }

    std::vector<ImageLevel> levels;
    std::array<std::vector<uint32_t>, 2> texels;
    std::vector<SamplingGrid> grids;
    std::vector<DistributionEntry> distributions;

private:
    void addLevel(const Image& image) {
        const size_t count = image.pixels().size();
        const uint32_t buffer = texels[0].size() + count <= capacity_ ? 0 : 1;
        std::vector<uint32_t>& words = texels.at(buffer);
        if (words.size() + count > capacity_)
            throw InputError(fmt::format("the scene's images and their mip levels do not fit this device, which binds "
                                         "two buffers of {} texels; use fewer or smaller images",
                                         capacity_));

        const float peak = brightest(image);
        levels.push_back({glm::uvec2(image.width(), image.height()),
                          buffer << kBufferBit | static_cast<uint32_t>(words.size()),
                          peak / (kLargestRoot * kLargestRoot)});
        for (const glm::vec4& color : image.pixels())
            words.push_back(peak > 0 ? packTexel(color / peak) : 0);
    }

    SamplingGrid addSamplingTable(const Image& sky) {
        const SkyTable table = buildSkyTable(sky);
        const SamplingGrid grid{glm::uvec2(table.columns, table.rows), static_cast<uint32_t>(distributions.size())};
        distributions.insert(distributions.end(), table.entries.begin(), table.entries.end());
        return grid;
    }

    uint64_t capacity_;
};

} // namespace

Texels::Texels(Device& device, const std::vector<ImageUse>& images)
    : Texels(device, images, device.info().maxStorageBufferRange) {}

Texels::Texels(Device& device, const std::vector<ImageUse>& images, uint64_t maxBufferBytes) {
    Packer packer(maxBufferBytes);
    for (const ImageUse& use : images) {
        try {
            packer.add(use);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", use.location, error.what()));
        }
    }
    levels_ = Buffer::from(device, packer.levels, "the images' levels");
    texels_ = Buffer::from(device, packer.texels[0], "the images");
    moreTexels_ = Buffer::from(device, packer.texels[1], "the images");
    grids_ = Buffer::from(device, packer.grids, "the sky's sampling table");
    distributions_ = Buffer::from(device, packer.distributions, "the sky's sampling table");
}

void Texels::bind(Kernel& kernel) const {
    kernel.bind("imageLevels", levels_, IfMissing::Ignore)
        .bind("texels", texels_, IfMissing::Ignore)
        .bind("moreTexels", moreTexels_, IfMissing::Ignore)
        .bind("samplingGrids", grids_, IfMissing::Ignore)
        .bind("distributions", distributions_, IfMissing::Ignore);
}

} // namespace isograd
