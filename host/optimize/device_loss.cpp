#include "optimize/device_loss.h"

#include <glm/geometric.hpp>

#include <numeric>

namespace isograd {
namespace {

// These mirror slang/kernels/fit_loss.slang.
constexpr uint32_t kLossLevels = 5;
constexpr double kLossUnit = 1.0 / 1024;

struct LossComparison {
    glm::uvec2 size;
    float perSample;
    float brightness;
    float scale;
    float carving;
};

/// Errors of an outline count as if the picture were this bright.
constexpr float kOutlineBrightness = 0.5F;

} // namespace

DeviceTarget::DeviceTarget(Device& device, const FitTarget& target) : view(target.view), isOutline(target.isOutline) {
    std::vector<glm::vec4> packed(view.pixels());
    glm::dvec2 sum(0);
    for (size_t i = 0; i < packed.size(); ++i) {
        const glm::vec3 color = glm::max(glm::vec3(target.image.pixels()[i]), 0.0F);
        const float weight = target.weight.pixels()[i].r;
        packed[i] = {color * (1.0F - 2.0F * glm::vec3(target.isClipped.pixels()[i])), weight};
        sum += glm::dvec2(glm::dot(color, glm::vec3(1.0F / 3)) * weight, weight);
    }
    brightness = isOutline ? kOutlineBrightness : sum.x > 0 ? static_cast<float>(sum.x / sum.y) : 1;
    pixels = Buffer::from(device, packed, "a target");
}

DeviceLoss::DeviceLoss(Context& context)
    : device_(context.device()),
      blur_(context, CompileRequest{.module = "kernels.fit_loss", .entryPoint = "blurErrors"}),
      weigh_(context, CompileRequest{.module = "kernels.fit_loss", .entryPoint = "weighPixels"}),
      rowLosses_(device_, kMaxImageSide * sizeof(uint32_t)) {}

double DeviceLoss::evaluate(Differentiator& differentiator, const DeviceTarget& target, const GradientRequest& request,
                            uint32_t reverseSamples, float carvingDepth) {
    const glm::uvec2 size = target.view.size;
    if (sums_.size() < target.pixels.size()) {
        sums_ = Buffer(device_, target.pixels.size(), "the loss");
        weights_ = Buffer(device_, target.pixels.size(), "the loss");
        // A picture of one row has levels that only halve.
        errors_ = Buffer(device_, 2 * target.pixels.size() + kLossLevels * sizeof(glm::vec4), "the loss");
    }
    differentiator.sumValues(request, sums_);

    const auto pixels = static_cast<float>(target.view.pixels());
    const LossComparison comparison{size, 1 / static_cast<float>(request.samples.count), target.brightness,
                                    1 / (pixels * static_cast<float>(reverseSamples)),
                                    target.background ? 1 / carvingDepth : 0};
    for (Kernel* kernel : {&blur_, &weigh_})
        kernel->set("comparison", comparison)
            .bind("sums", sums_)
            .bind("targets", target.pixels)
            .bind("backgrounds", target.background ? target.background : target.pixels)
            .bind("errors", errors_)
            .bind("weights", weights_)
            .bind("rowLosses", rowLosses_);
    device_.submit([&](Commands& commands) {
        commands.fill(rowLosses_);
        for (uint32_t level = 0; level < kLossLevels; ++level)
            blur_.set("level", level).dispatch(commands, ((size.x - 1) >> level) + 1, ((size.y - 1) >> level) + 1);
        weigh_.dispatch(commands, size.x, size.y);
    });
    const std::vector<uint32_t> rows = rowLosses_.download<uint32_t>(size.y);
    return std::accumulate(rows.begin(), rows.end(), 0.0) * kLossUnit / pixels;
}

} // namespace isograd
