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
#include <cfloat>
#include <cmath>
#include <numbers>

namespace isograd {
namespace {

// These mirror slang/engine/scene/texels.slang.
constexpr float kLargestRoot = 511;
constexpr int kMostHalvings = 31;
constexpr uint32_t kBufferBit = 31;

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

    void requireRoom(size_t count) const {
        if (std::min(texels[0].size(), texels[1].size()) + count > capacity_)
            throw InputError(fmt::format("the scene's images and their mip levels do not fit this device, which binds "
                                         "two buffers of {} texels; use fewer or smaller images",
                                         capacity_));
    }

    void add(Image image, bool isSky) {
        grids.push_back(isSky ? addSamplingTable(image) : SamplingGrid{});

        // A texture's levels halve down to one texel. A sky's would pinch at the poles, so its last ones are blurred.
        const int fullHeight = image.height();
        addLevel(image);
        for (int level = 1; level < int{kImageLevels}; ++level) {
            const float texelAngle = std::ldexp(std::numbers::pi_v<float>, level) / static_cast<float>(fullHeight);
            if (isSky && image.height() <= kBlurredSkyHeight && texelAngle < 2 * std::numbers::pi) {
                addLevel(blurSky(image, texelAngle));
            } else if (isSky ? image.height() > kBlurredSkyHeight : image.pixels().size() > 1) {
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
        requireRoom(count);
        const uint32_t buffer = texels[0].size() + count <= capacity_ ? 0 : 1;
        std::vector<uint32_t>& words = texels.at(buffer);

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

Image readTexels(const ImageUse& image, std::span<const TensorUse> tensors) {
    const TensorUse* tensor = tensors.empty() ? nullptr : &tensors[image.tensor];
    if (tensor != nullptr && tensor->given)
        return imageOf(*tensor->given);
    if (tensor != nullptr && tensor->fill)
        return {static_cast<int>(tensor->shape[1]), static_cast<int>(tensor->shape[0]), glm::vec4(*tensor->fill)};
    const Transfer transfer = image.linear ? Transfer::Linear : Transfer::Srgb;
    Image picture =
        (image.embedded ? decodeImageFile(*image.embedded, transfer) : readImage(image.file, transfer)).image;
    sanitize(picture);
    return picture;
}

Texels::Texels(Device& device, const std::vector<ImageUse>& images, std::span<const TensorUse> tensors)
    : Texels(device, images, device.info().maxStorageBufferRange, tensors) {}

Texels::Texels(Device& device, const std::vector<ImageUse>& images, uint64_t maxBufferBytes,
               std::span<const TensorUse> tensors) {
    Packer packer(maxBufferBytes);
    for (const ImageUse& use : images) {
        try {
            if (!tensors.empty() && tensors[use.tensor].fill)
                packer.requireRoom(entryCount(tensors[use.tensor].shape) / 3);
            packer.add(readTexels(use, tensors), use.isEnvironment);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", use.location, error.what()));
        }
        tableStarts_.push_back(packer.grids.back().start);
    }
    levels_ = packer.levels;
    levelBuffer_ = Buffer::from(device, levels_, "the images' levels");
    for (size_t i = 0; i < texels_.size(); ++i)
        texels_.at(i) = Buffer::from(device, packer.texels.at(i), "the images");
    grids_ = Buffer::from(device, packer.grids, "the sky's sampling table");
    distributions_ = Buffer::from(device, packer.distributions, "the sky's sampling table");
}

bool Texels::areReadBy(const Kernel& kernel) {
    return std::ranges::any_of(kernel.compiled().parameters,
                               [](const KernelParameter& each) { return each.isUsed && each.name == "imageLevels"; });
}

void Texels::bind(Kernel& kernel) const {
    kernel.bind("imageLevels", levelBuffer_, IfMissing::Ignore)
        .bind("texels", texels_[0], IfMissing::Ignore)
        .bind("moreTexels", texels_[1], IfMissing::Ignore)
        .bind("samplingGrids", grids_, IfMissing::Ignore)
        .bind("distributions", distributions_, IfMissing::Ignore);
}

std::span<const ImageLevel> Texels::levels(size_t image) const {
    return std::span(levels_).subspan(image * kImageLevels, kImageLevels);
}

std::vector<size_t> Texels::shape(size_t image) const {
    return {levels(image)[0].size.y, levels(image)[0].size.x, 3};
}

void Texels::replaceSky(size_t image, Image picture) {
    Packer alone(UINT64_MAX);
    alone.add(std::move(picture), true);
    for (size_t i = 0; i < kImageLevels; ++i) {
        ImageLevel& level = levels_[image * kImageLevels + i];
        level.unit = alone.levels[i].unit;
        texels_.at(level.address >> kBufferBit)
            .upload(std::span(alone.texels[0]).subspan(alone.levels[i].address, level.count()),
                    (level.address & ~(1U << kBufferBit)) * sizeof(uint32_t));
    }
    uploadLevels(image);
    distributions_.upload(alone.distributions, tableStarts_[image] * sizeof(DistributionEntry));
}

void Texels::setPeak(size_t image, size_t levelCount, float peak) {
    const float unit = std::max(peak / (kLargestRoot * kLargestRoot), FLT_MIN);
    if (levels(image)[0].unit == unit && levels(image)[levelCount - 1].unit == unit)
        return;
    for (size_t i = 0; i < levelCount; ++i)
        levels_[image * kImageLevels + i].unit = unit;
    uploadLevels(image);
}

void Texels::uploadLevels(size_t image) {
    levelBuffer_.upload(levels(image), image * kImageLevels * sizeof(ImageLevel));
}

} // namespace isograd
