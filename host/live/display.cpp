#include "live/display.h"

#include "image/strips.h"

#include <cmath>
#include <cstring>

namespace isograd {
namespace {

/// As in kernels/view_display.slang.
struct Style {
    ViewChannel channel;
    ToneCurve curve;
    float gain;
    float middleDepth;
    float contourSpacing;
    uint32_t outlined;
    uint32_t isBottomUp;
    uint32_t isEncoded;
    uint32_t isTransparent;
};

Style styleOf(const DisplayStrip& strip) {
    return {strip.channel,
            strip.tone.curve,
            std::exp2(strip.tone.exposure),
            strip.middleDepth,
            strip.contourSpacing,
            strip.outlinedObject ? static_cast<uint32_t>(*strip.outlinedObject) + 1 : 0,
            strip.isBottomUp,
            strip.isEncoded,
            strip.emptySamples != nullptr};
}

} // namespace

Display::Display(Context& context)
    : device_(context.device()), kernel_(context, CompileRequest{.module = "kernels.view_display"}),
      nothing_(device_, sizeof(glm::vec4)) {}

double Display::paint(glm::uvec2 size, const std::vector<DisplayStrip>& strips) {
    if (size != glm::uvec2(screen_.width(), screen_.height()))
        screen_ = StorageImage(device_, size.x, size.y);
    const auto start = [&](size_t strip) {
        return stripStart(static_cast<int>(size.x), static_cast<int>(strip), static_cast<int>(strips.size()));
    };
    return device_.submit([&](Commands& commands) {
        for (size_t i = 0; i < strips.size(); ++i) {
            const DisplayStrip& strip = strips[i];
            const GBuffer* gbuffer = strip.gbuffer;
            // A copy, so that the bindings keep no buffer alive.
            Kernel(kernel_)
                .bind("picture", strip.picture != nullptr ? *strip.picture : nothing_)
                .bind("emptySamples", strip.emptySamples != nullptr ? *strip.emptySamples : nothing_)
                .bind("normalAndDepth", gbuffer != nullptr ? gbuffer->normalAndDepth() : nothing_)
                .bind("albedoAndObject", gbuffer != nullptr ? gbuffer->albedoAndObject() : nothing_)
                .bind("marchSteps", gbuffer != nullptr ? gbuffer->marchSteps() : nothing_)
                .bind("distances", strip.distances != nullptr ? *strip.distances : nothing_)
                .bind("screen", screen_)
                .set("style", styleOf(strip))
                .set("size", size)
                .set("columns", glm::ivec2(start(i), start(i + 1)))
                .dispatch(commands, start(i + 1) - start(i), size.y);
        }
    });
}

Image Display::download() const {
    Image image(static_cast<int>(screen_.width()), static_cast<int>(screen_.height()));
    std::memcpy(std::as_writable_bytes(image.pixels()).data(), screen_.download().data(), image.pixels().size_bytes());
    return image;
}

} // namespace isograd
