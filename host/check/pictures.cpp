// The pictures of the HTML report.

#include "check/trial.h"

#include <fmt/format.h>

namespace isograd {

namespace {

constexpr int kSide = 256;
constexpr glm::vec4 kNotFinite = {1, 0, 1, 1};
constexpr glm::vec4 kBackground = {0.93F, 0.93F, 0.93F, 1};

/// The points of a square's pixels, row by row from the top.
std::vector<glm::vec3> pixelPoints(glm::vec3 center, glm::vec3 right, glm::vec3 up, float side) {
    std::vector<glm::vec3> points;
    for (int y = 0; y < kSide; ++y)
        for (int x = 0; x < kSide; ++x) {
            const glm::vec2 at = ((glm::vec2(x, y) + 0.5F) / static_cast<float>(kSide) - 0.5F) * side;
            points.push_back(center + at.x * right - at.y * up);
        }
    return points;
}

Figure drawSlice(Trial& trial, const std::string& plane, glm::vec3 right, glm::vec3 up) {
    const float side = 1.6F * trial.survey.size();
    const float pixel = side / kSide;
    const float spacing = side / 24;
    const std::vector<float> distances = trial.probe.distancesAt(pixelPoints(trial.survey.center, right, up, side));
    Image image(kSide, kSide);
    std::ranges::transform(distances, image.pixels().begin(), [&](float d) {
        const glm::vec3 fill = d < 0 ? glm::vec3(0.55F, 0.75F, 0.95F) : glm::vec3(0.98F, 0.85F, 0.62F);
        const float contour = glm::smoothstep(0.0F, pixel, std::abs(std::remainder(d, spacing)));
        const float outline = glm::smoothstep(0.5F * pixel, 1.5F * pixel, std::abs(d));
        return std::isfinite(d) ? glm::vec4(fill * glm::mix(0.65F, 1.0F, contour) * outline, 1) : kNotFinite;
    });
    return {fmt::format("Distance in the {} plane, blue inside; contours {:.2g} apart", plane, spacing), image};
}

/// Where parallel rays from above and in front meet the surface.
struct View {
    std::vector<size_t> pixels;
    std::vector<glm::vec3> points;
};

View viewSurface(Trial& trial) {
    const glm::vec3 back = glm::normalize(glm::vec3(0.6F, 0.6F, 1));
    const glm::vec3 right = glm::normalize(glm::cross(glm::vec3(0, 1, 0), back));
    const float radius = 1.05F * glm::length(trial.survey.halfSize);
    const glm::vec3 center = trial.survey.center;
    const float stepScale = 1 / std::max(trial.report.figures.largestSlope, 1.0F);

    View rays = {{}, pixelPoints(center + radius * back, right, glm::cross(back, right), 2 * radius)};
    for (size_t i = 0; i < rays.points.size(); ++i)
        rays.pixels.push_back(i);
    View hits;
    for (int step = 0; step < 256 && !rays.points.empty(); ++step) {
        const std::vector<float> distances = trial.probe.distancesAt(rays.points);
        View going;
        for (size_t i = 0; i < distances.size(); ++i) {
            const float stride = std::abs(distances[i]) * stepScale;
            View& next = stride < 1e-4F * radius ? hits : going;
            if (glm::dot(rays.points[i] - center, back) - stride > -radius) {
                next.pixels.push_back(rays.pixels[i]);
                next.points.push_back(rays.points[i] - (&next == &hits ? 0 : stride) * back);
            }
        }
        rays = std::move(going);
    }
    return hits;
}

glm::vec4 normalColor(glm::vec3 gradient) {
    const glm::vec3 normal = glm::normalize(gradient);
    return allFinite(normal) ? glm::vec4(normal / 2.0F + 0.5F, 1) : kNotFinite;
}

glm::vec4 errorColor(const GradientSample& sample) {
    if (!sample.isFinite())
        return kNotFinite;
    if (sample.isCrease())
        return {0.3F, 0.5F, 0.9F, 1};
    const float error =
        std::max(magnitude(sample.reverse - sample.central()), magnitude(sample.reverse - sample.forward));
    const float heat = std::fmin(error / glm::length(sample.central()) / 0.1F, 1.0F);
    return {glm::mix(glm::vec3(0.15F), glm::vec3(1, 0.15F, 0.1F), heat), 1};
}

} // namespace

void drawPictures(Trial& trial) {
    const View view = viewSurface(trial);
    const std::vector<GradientSample> samples = measureGradients(trial.probe, view.points, trial.survey.size());
    const auto draw = [&](const std::string& caption, glm::vec4 (*color)(const GradientSample&)) {
        Image image(kSide, kSide, kBackground);
        for (size_t i = 0; i < samples.size(); ++i)
            image.pixels()[view.pixels[i]] = color(samples[i]);
        return Figure{caption, image};
    };
    trial.report.pictures = {
        draw("Normals by bwd_diff", [](const GradientSample& s) { return normalColor(s.reverse); }),
        draw("Normals by fwd_diff", [](const GradientSample& s) { return normalColor(s.forward); }),
        draw("Normals by central differences", [](const GradientSample& s) { return normalColor(s.central()); }),
        draw("Error: full red is a tenth of the gradient, blue a crease, magenta not finite", errorColor),
        drawSlice(trial, "xy", {1, 0, 0}, {0, 1, 0}),
        drawSlice(trial, "zy", {0, 0, -1}, {0, 1, 0}),
        drawSlice(trial, "xz", {1, 0, 0}, {0, 0, -1})};
}

} // namespace isograd
