#include "optimize/reconstruction_scene.h"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <numbers>

namespace isograd {
namespace {

constexpr const char* kColorsPath = "objects.subject.material.color.values";
constexpr const char* kSkyPath = "environment.file.texels";

constexpr std::string_view kTemplate = R"(format = 1

[render]
size = [{width}, 480]
integrator = "path"
bounces = 1

[camera]
position = {eye}
target = {center}
up = {up}
fov = {fov:.4g}

[environment]
type = "ImageSky"
file = {{ shape = [8, 16, 3], fill = {light:.4g} }}

[objects.subject]
position = {center}

[objects.subject.shape]
type = "Grid"
resolution = {resolution}
size = {size}
from = {{ type = "Ellipsoid", radii = {radii} }}

[objects.subject.material]
type = "Diffuse"
color = {{ type = "ColorGrid", resolution = {resolution}, size = {size} }}

[fit]
parameters = ["objects.subject.shape.values", "{colors}", "{sky}"]
dataset = {dataset}
held_out = {heldOut}
cut_out = {cutOut}
)";

std::string tomlOf(glm::vec3 v) {
    return fmt::format("[{}, {}, {}]", v.x, v.y, v.z);
}

const TensorValues& givenAt(const Scene& scene, const char* path) {
    return *scene.tensors[scene.tensorIndex(scene.find(path))].given;
}

glm::vec3 colorAt(const TensorValues& tensor, size_t cell) {
    return {tensor.values[3 * cell], tensor.values[3 * cell + 1], tensor.values[3 * cell + 2]};
}

glm::vec3 meanOverSphere(const TensorValues& sky) {
    glm::vec3 sum(0);
    float area = 0;
    for (size_t row = 0; row < sky.shape[0]; ++row) {
        const float share =
            std::sin(std::numbers::pi_v<float> * (static_cast<float>(row) + 0.5F) / static_cast<float>(sky.shape[0]));
        for (size_t column = 0; column < sky.shape[1]; ++column, area += share)
            sum += share * colorAt(sky, row * sky.shape[1] + column);
    }
    return sum / area;
}

/// As `Tensor.linear`.
glm::vec3 interpolate(const TensorValues& grid, glm::vec3 u) {
    const glm::ivec3 cells(grid.shape[0], grid.shape[1], grid.shape[2]);
    const glm::vec3 place = glm::clamp(u, 0.0F, 1.0F) * glm::vec3(cells) - 0.5F;
    glm::vec3 color(0);
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 at = glm::floor(place) + glm::vec3(corner / 4, corner / 2 % 2, corner % 2);
        const glm::vec3 weight = 1.0F - glm::abs(at - place);
        const glm::uvec3 cell = glm::clamp(glm::ivec3(at), glm::ivec3(0), cells - 1);
        color +=
            weight.x * weight.y * weight.z * colorAt(grid, (cell.x * grid.shape[1] + cell.y) * grid.shape[2] + cell.z);
    }
    return color;
}

} // namespace

std::string reconstructionText(const ReconstructionPlan& plan) {
    using namespace fmt::literals;
    const PhotoSurvey& survey = plan.survey;
    const glm::dvec2 field = plan.first.lens.halfField();
    // The colours start at a half.
    const float light = std::max(2 * survey.brightness, 1e-4F);
    return std::string(kReconstructionHeading) +
           fmt::format(kTemplate, "width"_a = std::lround(std::clamp(480 * field.x / field.y, 1.0, 4096.0)),
                       "eye"_a = tomlOf(plan.first.position), "center"_a = tomlOf(survey.box.center()),
                       "up"_a = tomlOf(plan.first.axes[1]), "fov"_a = glm::degrees(2 * std::atan(field.y)),
                       "light"_a = light, "resolution"_a = plan.resolution, "size"_a = tomlOf(survey.box.size()),
                       "radii"_a = tomlOf(0.4F * survey.box.size()), "colors"_a = kColorsPath, "sky"_a = kSkyPath,
                       "dataset"_a = plan.dataset, "heldOut"_a = plan.heldOut, "cutOut"_a = survey.needsCuttingOut) +
           (plan.steps ? fmt::format("steps = {}\n", *plan.steps) : "");
}

std::vector<glm::vec3> reconstructedColors(const Scene& fitted, std::span<const glm::vec3> points) {
    const Object& subject = fitted.object("subject");
    const glm::vec3 center = fitted.getFloat3(subject.placement, "position");
    const glm::vec3 size = fitted.getFloat3(subject.shape, "size");
    const glm::vec3 light = meanOverSphere(givenAt(fitted, kSkyPath));
    const TensorValues& grid = givenAt(fitted, kColorsPath);
    std::vector<glm::vec3> colors;
    std::vector<float> peaks;
    for (const glm::vec3 point : points)
        peaks.push_back(largest(colors.emplace_back(light * interpolate(grid, (point - center) / size + 0.5F))));
    // Photographs in floats have no white, so all but the brightest few are brought below 1.
    std::ranges::sort(peaks);
    const float white = peaks.empty() ? 1 : std::max(peaks[peaks.size() * 98 / 100], 1.0F);
    for (glm::vec3& color : colors)
        color = glm::min(color / white, 1.0F);
    return colors;
}

} // namespace isograd
