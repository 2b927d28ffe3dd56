#include "optimize/held_out.h"

#include "image/color.h"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

constexpr size_t kMostHeldOut = 8;
constexpr size_t kHeldOutPixels = size_t{1024} * 1024;
/// For one picture.
constexpr size_t kHeldOutPaths = size_t{1} << 23;

/// Of sRGB codes from 0 to 1, over the pixels that count.
double psnrOf(const Image& a, const Image& b, const Image& weight) {
    const auto code = [](float value) { return linearToSrgb(std::clamp(value, 0.0F, 1.0F)); };
    double squares = 0;
    double count = 0;
    for (size_t i = 0; i < a.pixels().size(); ++i)
        for (int channel = 0; channel < 3; ++channel) {
            squares += weight.pixels()[i].r * std::pow(code(a.pixels()[i][channel]) - code(b.pixels()[i][channel]), 2);
            count += weight.pixels()[i].r;
        }
    return -10 * std::log10(std::max(squares / std::max(count, 1.0), 1e-10));
}

/// The median of each channel around the object.
glm::vec4 backgroundOf(const Image& photograph, const FitTarget& outline) {
    glm::vec4 color(0, 0, 0, 1);
    for (int channel = 0; channel < 3; ++channel) {
        std::vector<float> values;
        for (size_t i = 0; i < photograph.pixels().size(); ++i)
            if (outline.image.pixels()[i].r == 0 && outline.weight.pixels()[i].r > 0)
                values.push_back(photograph.pixels()[i][channel]);
        const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
        std::nth_element(values.begin(), middle, values.end());
        color[channel] = values.empty() ? 0 : *middle;
    }
    return color;
}

HeldOutPictures judgeHeldOutView(const std::vector<FitTarget>& targets, Fitter& fitter) {
    const FitTarget& colors = targets.front();
    const auto samples = static_cast<uint32_t>(std::clamp<size_t>(kHeldOutPaths / colors.view.pixels(), 16, 256));
    HeldOutPictures view{{colors.name}, colors.image, fitter.render(colors, samples)};
    if (const FitTarget& outline = targets.back(); outline.isOutline) {
        const glm::vec4 background = backgroundOf(colors.image, outline);
        const Image covered = fitter.render(outline, samples);
        for (size_t i = 0; i < covered.pixels().size(); ++i)
            view.result.pixels()[i] = glm::mix(background, view.result.pixels()[i], covered.pixels()[i].r);
        view.objectPsnr = psnrOf(view.photograph, view.result, colors.weight);
    }
    view.psnr = psnrOf(view.photograph, view.result, targets.back().weight);
    return view;
}

} // namespace

std::vector<HeldOutPictures> judgeHeldOut(const Scene& scene, Fitter& fitter) {
    const std::vector<FitView>& all = scene.fit->heldOut;
    const size_t count = std::min(all.size(), kMostHeldOut);
    std::vector<HeldOutPictures> judged;
    judged.reserve(count);
    for (size_t i = 0; i < count; ++i)
        judged.push_back(judgeHeldOutView(readTargets(scene, all[i * all.size() / count], kHeldOutPixels), fitter));
    return judged;
}

} // namespace isograd
