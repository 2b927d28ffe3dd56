#include "program/texel_levels.h"

namespace isograd {
namespace {

/// It mirrors slang/kernels/texel_levels.slang.
struct Resampling {
    uint64_t from;
    uint64_t to;
    glm::uvec2 fromSize;
    glm::uvec2 toSize;
};

} // namespace

size_t bytesOf(std::span<const ImageLevel> levels) {
    size_t count = 0;
    for (const ImageLevel& level : levels)
        count += level.count();
    return count * 3 * sizeof(float);
}

TexelLevels::TexelLevels(Context& context, Texels& texels)
    : device_(context.device()), texels_(texels),
      shrink_(context, CompileRequest{.module = "kernels.texel_levels", .entryPoint = "shrink"}),
      spread_(context, CompileRequest{.module = "kernels.texel_levels", .entryPoint = "spread"}) {
    texels.bind(shrink_);
}

void TexelLevels::pack(size_t image, size_t levelCount, const Buffer& entries, float peak) {
    const std::span<const ImageLevel> levels = texels_.levels(image);
    if (scratch_.size() < bytesOf(levels.subspan(1)))
        scratch_ = Buffer(device_, bytesOf(levels.subspan(1)), "an image's levels");
    texels_.setPeak(image, levelCount, peak);
    device_.submit([&](Commands& commands) {
        Resampling pictures{entries.address(), entries.address(), levels[0].size, levels[0].size};
        for (size_t i = 0; i < levelCount && (i == 0 || levels[i].address != levels[i - 1].address); ++i) {
            if (i > 0)
                pictures = {pictures.to, scratch_.address() + bytesOf(levels.subspan(1, i - 1)), pictures.toSize,
                            levels[i].size};
            shrink_.set("pictures", pictures)
                .set("level", static_cast<uint32_t>(image * kImageLevels + i))
                .dispatch(commands, levels[i].size.x, levels[i].size.y);
        }
    });
}

void TexelLevels::gather(size_t image, const Buffer& gradient) {
    const std::span<const ImageLevel> levels = texels_.levels(image);
    const auto startOf = [&](size_t level) { return bytesOf(levels.first(level)); };
    device_.submit([&](Commands& commands) {
        for (size_t i = levels.size() - 1; i > 0; --i)
            spread_
                .set("pictures", Resampling{gradient.address() + startOf(i), gradient.address() + startOf(i - 1),
                                            levels[i].size, levels[i - 1].size})
                .dispatch(commands, levels[i - 1].size.x, levels[i - 1].size.y);
        commands.fill(gradient.range(startOf(1), gradient.size() - startOf(1)));
    });
}

} // namespace isograd
