#include "program/vantage.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace isograd {
namespace {

constexpr int kRaysAcross = 12;
constexpr int kScoutingSteps = 96;
constexpr float kScoutingReach = 1e6F;

/// A rough march, as shaders do it: it stops within this angle of a surface.
constexpr float kScoutingAngle = 4e-3F;

bool isFinitePoint(glm::vec3 p) {
    return std::isfinite(p.x + p.y + p.z);
}

/// The distance to each ray's hit, or infinity. `head` is how far each has already come.
std::vector<float> scout(FieldProbe& probe, const Record& shape, std::span<const Sightline> rays, float head) {
    std::vector<float> depths(rays.size(), 0);
    std::vector<ShapePoint> points(rays.size(), {shape});
    std::vector<float> fields;
    for (int step = 0; step < kScoutingSteps; ++step) {
        for (size_t i = 0; i < rays.size(); ++i)
            points[i].p = rays[i].origin + depths[i] * rays[i].direction;
        fields = probe.evaluate(points);
        for (size_t i = 0; i < rays.size(); ++i)
            if (fields[i] > kScoutingAngle * (head + depths[i]) / 2 && depths[i] < kScoutingReach)
                depths[i] += 0.7F * fields[i];
    }
    for (size_t i = 0; i < rays.size(); ++i)
        depths[i] =
            fields[i] < 2 * kScoutingAngle * (head + depths[i]) && depths[i] < kScoutingReach ? depths[i] : kInfinity;
    return depths;
}

std::vector<Sightline> raysOf(const Vantage& vantage) {
    const glm::vec3 right = glm::cross(vantage.ahead, vantage.up);
    const float half = std::tan(glm::radians(vantage.fov) / 2);
    std::vector<Sightline> rays;
    for (int row = 0; row < kRaysAcross; ++row) {
        for (int column = 0; column < kRaysAcross; ++column) {
            const glm::vec2 at = half * ((2.0F * glm::vec2(column, row) + 1.0F) / float{kRaysAcross} - 1.0F);
            rays.push_back({vantage.position, glm::normalize(vantage.ahead + 1.5F * at.x * right + at.y * vantage.up)});
        }
    }
    return rays;
}

float hollowShare(FieldProbe& probe, const Record& shape, std::span<const Sightline> rays,
                  std::span<const float> depths) {
    constexpr size_t kSoundings = 48;
    std::vector<ShapePoint> points;
    for (size_t i = 0; i < rays.size(); ++i)
        for (size_t k = 1; k <= kSoundings && depths[i] < kInfinity; ++k)
            points.push_back(
                {shape, rays[i].origin + depths[i] * (1 + 1e-4F * static_cast<float>(k * k)) * rays[i].direction});
    const std::vector<float> fields = probe.evaluate(points);
    size_t hollow = 0;
    for (size_t first = 0; first < fields.size(); first += kSoundings)
        hollow +=
            std::ranges::none_of(std::span(fields).subspan(first, kSoundings), [](float field) { return field <= 0; })
                ? 1
                : 0;
    return static_cast<float>(hollow * kSoundings) / static_cast<float>(fields.size());
}

/// Leaves the coverage at 0 inside the solid.
Vantage surveyed(FieldProbe& probe, const Record& shape, Vantage vantage, glm::vec3 towardsSun) {
    if (!(probe.evaluate(std::array{ShapePoint{shape, vantage.position}})[0] > 0))
        return vantage;
    const std::vector<Sightline> rays = raysOf(vantage);
    std::vector<float> depths = scout(probe, shape, rays, 0);
    std::vector<Sightline> sunRays;
    for (size_t i = 0; i < rays.size(); ++i)
        if (depths[i] < kInfinity)
            sunRays.push_back({rays[i].origin + 0.9F * depths[i] * rays[i].direction, towardsSun});
    if (sunRays.empty())
        return vantage;
    vantage.hollow = hollowShare(probe, shape, rays, depths);
    std::ranges::sort(depths);
    vantage.nearDepth = depths[sunRays.size() / 4];
    vantage.depth = depths[sunRays.size() / 2];
    vantage.coverage = vantage.depth > 0 ? static_cast<float>(sunRays.size()) / static_cast<float>(rays.size()) : 0;
    vantage.sunlit =
        static_cast<float>(std::ranges::count(scout(probe, shape, sunRays, vantage.depth / 4), kInfinity)) /
        static_cast<float>(sunRays.size());
    return vantage;
}

/// The camera of the shape's sightlines: where they meet, and where they start.
std::vector<Vantage> ownVantages(FieldProbe& probe, const Record& shape) {
    const std::vector<Sightline> lines =
        probe.look(shape, std::array{glm::vec2(0.5F), glm::vec2(0.5F, 0.9F), glm::vec2(0.9F, 0.5F)});
    if (lines.empty())
        return {};
    const glm::vec3 ahead = glm::normalize(lines[0].direction);
    const glm::vec3 upper = glm::normalize(lines[1].direction);
    const glm::vec3 offset = lines[1].origin - lines[0].origin;
    const glm::vec3 turn = upper - ahead * glm::dot(upper, ahead);
    const bool isParallel = glm::length(turn) < 1e-3F;
    Vantage vantage{lines[0].origin, ahead,
                    glm::normalize(isParallel ? offset - ahead * glm::dot(offset, ahead) : turn)};
    const float slant = glm::length(turn) / glm::dot(upper, ahead);
    vantage.fov = isParallel ? 20 : std::clamp(glm::degrees(2 * std::atan(std::abs(slant) / 0.8F)), 5.0F, 110.0F);
    const float behind =
        glm::dot(offset, vantage.up) / (isParallel ? 0.8F * std::tan(glm::radians(vantage.fov) / 2) : slant) -
        glm::dot(offset, ahead);
    vantage.isMirrored = glm::dot(isParallel ? lines[2].origin - lines[0].origin : lines[2].direction,
                                  glm::cross(ahead, vantage.up)) < 0;
    Vantage apex = vantage;
    apex.position -= ahead * behind;
    return isFinitePoint(apex.position) && isFinitePoint(vantage.up) ? std::vector{apex, vantage}
                                                                     : std::vector<Vantage>();
}

} // namespace

std::optional<Vantage> findVantage(FieldProbe& probe, const Record& shape, glm::vec3 towardsSun, bool searches) {
    std::vector<Vantage> places = ownVantages(probe, shape);
    for (const float distance : {5.0F, 1.7F, 16.0F, 0.55F, 55.0F, 0.1F, 300.0F}) {
        for (const glm::vec3 way :
             {glm::vec3(0.5, 0.45, 1), glm::vec3(0.05, 0.1, -1), glm::vec3(-1, 0.25, 0.6), glm::vec3(0.3, -0.6, 0.9)}) {
            const glm::vec3 ahead = -glm::normalize(way);
            if (searches)
                places.push_back({-distance * ahead, ahead, glm::normalize(glm::vec3(0, 1, 0) - ahead * ahead.y)});
        }
    }
    for (const Vantage& place : places)
        if (const Vantage vantage = surveyed(probe, shape, place, glm::normalize(towardsSun)); vantage.coverage > 0)
            return vantage;
    return std::nullopt;
}

} // namespace isograd
