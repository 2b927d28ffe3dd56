#include "shading/fixtures.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <glm/vec3.hpp>

#include <cmath>
#include <map>
#include <random>

namespace isograd::test {
namespace {

constexpr size_t kInputs = 16;
constexpr float kAlmostOne = 0.99999994F;

/// derivatives.slang says what the inputs and variants of each entry point are.
struct Point {
    std::array<float, kInputs> x{};
    glm::vec3 u{0};
    uint32_t variant = 0;
};

struct Slope {
    float forward = 0;
    float reverse = 0;
    float left = 0;
    float right = 0;
};

std::vector<Slope> differentiate(const std::string& entryPoint, const std::vector<Point>& points) {
    static auto kernels =
        shadingKernels("derivatives.slang", {"diffuse", "metal", "glass", "plastic", "textures", "lights"});
    Kernel& kernel = kernels.at(entryPoint);
    const Buffer slopes(context().device(), points.size() * kInputs * sizeof(Slope));
    texelsOf(randomImage(8, 4), ImageRole::Texture).bind(kernel);
    kernel.bind("points", Buffer::from(context().device(), points)).bind("slopes", slopes).set("step", 1e-3F);
    kernel.run(kInputs, static_cast<uint32_t>(points.size()));
    return slopes.download<Slope>();
}

/// Six inputs from `firstSigned` on, which make two vectors, lie in [-1, 1], and the others in [0.4, 0.95].
std::vector<Point> randomPoints(uint32_t variant, size_t firstSigned) {
    std::mt19937 random(variant);
    const auto uniform = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
    std::vector<Point> points(300);
    for (Point& point : points) {
        for (size_t i = 0; i < kInputs; ++i)
            point.x.at(i) = i >= firstSigned && i < firstSigned + 6 ? uniform(-1, 1) : uniform(0.4F, 0.95F);
        point.u = {uniform(0, 1), uniform(0, 1), uniform(0, 1)};
        point.variant = variant;
    }
    return points;
}

/// Both modes agree everywhere, and agree with differences wherever the two sides show no crease.
void checkAgainstDifferences(const std::vector<Slope>& slopes) {
    size_t creases = 0;
    size_t moving = 0;
    for (size_t i = 0; i < slopes.size(); ++i) {
        const Slope& slope = slopes[i];
        INFO("point " << i / kInputs << ", input " << i % kInputs);
        const float size = std::max(std::abs(slope.forward), 1.0F);
        REQUIRE(std::abs(slope.forward - slope.reverse) < 1e-4F * size);
        moving += slope.forward != 0 ? 1 : 0;
        if (std::abs(slope.left - slope.right) > 2e-2F * size)
            ++creases;
        else
            REQUIRE(std::abs(slope.forward - (slope.left + slope.right) / 2) < 1e-2F * size);
    }
    CHECK(creases < moving / 4);
}

void checkFinite(const std::vector<Slope>& slopes) {
    for (size_t i = 0; i < slopes.size(); ++i) {
        INFO("point " << i / kInputs << ", input " << i % kInputs);
        REQUIRE(std::isfinite(slopes[i].forward + slopes[i].reverse + slopes[i].left));
    }
}

} // namespace

TEST_CASE("a BSDF's derivatives match differences") {
    const std::string material = GENERATE("diffuse", "metal", "glass", "plastic");
    INFO(material);
    std::vector<Point> points = randomPoints(0, 3);
    for (Point& point : points)
        point.x[10] += 0.8F;
    checkAgainstDifferences(differentiate(material, points));
}

TEST_CASE("the derivatives of a BSDF's samples match differences in the mean") {
    // The choice of a lobe has no derivative, so only the sum over both lobes and all directions must match.
    const std::string material = GENERATE("diffuse", "metal", "glass", "plastic");
    const auto [roughness, height] = GENERATE(table<float, float>({{0.5F, 0.5F}, {-1, 0.3F}, {-1, -0.9F}}));
    INFO(material << ", roughness " << roughness << ", height " << height);
    constexpr int kDirections = 987; // a Fibonacci lattice
    std::vector<Point> points;
    for (int i = 0; i < kDirections; ++i) {
        const glm::vec3 u = (glm::vec3(i, i * 610 % kDirections, 0) + 0.5F) / float{kDirections};
        for (const float end : {0.0F, kAlmostOne})
            points.push_back({{0.8F, 0.5F, 0.3F, 0.3F, 0.4F, height, 0, 0, 1, roughness, 1.5F}, {u.x, u.y, end}, 1});
    }

    const std::vector<Slope> slopes = differentiate(material, points);
    for (size_t input = 0; input < kInputs; ++input) {
        INFO("input " << input);
        glm::dvec3 mean(0);
        for (size_t i = input; i < slopes.size(); i += kInputs)
            mean += glm::dvec3(slopes[i].forward, slopes[i].reverse, (slopes[i].left + slopes[i].right) / 2) /
                    double{kDirections};
        CHECK(mean[0] == Approx(mean[1]).margin(1e-4));
        CHECK(mean[0] == Approx(mean[2]).epsilon(1e-2).margin(5e-3));
    }
}

TEST_CASE("a BSDF's derivatives are finite at its singular points") {
    const std::string material = GENERATE("diffuse", "metal", "glass", "plastic");
    INFO(material);
    const std::vector<glm::vec3> directions{{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 1e-7F}, {2, 0, -std::sqrt(5.0F)}};
    std::vector<Point> points;
    for (const glm::vec3& wo : directions)
        for (const glm::vec3& wi : directions)
            for (const float roughness : {0.0F, 1e-6F, 1.0F})
                for (const float ior : {1.0F, 1.002F, 1.5F})
                    for (const glm::vec3& u : {glm::vec3(0), glm::vec3(kAlmostOne), glm::vec3(kAlmostOne, 0.5F, 0)})
                        for (const uint32_t variant : {0U, 1U})
                            points.push_back(
                                {{0, 0, 0, wo.x, wo.y, wo.z, wi.x, wi.y, wi.z, roughness, ior}, u, variant});
    checkFinite(differentiate(material, points));
}

TEST_CASE("textures' derivatives match differences, and are finite with no footprint") {
    const uint32_t variant = GENERATE(0U, 1U, 2U);
    INFO("variant " << variant);
    std::vector<Point> points = randomPoints(variant, 0);
    for (Point& point : points)
        point.u *= glm::vec3(0.4F, 0.2F, 1);
    checkAgainstDifferences(differentiate("textures", points));
    checkFinite(differentiate("textures", {{{0, 0, 0, 0, 1, 0, 1, 1, 1, 0, 1, 1, 1}, {0, 0, 0}, variant},
                                           {{0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1}, {1e-8F, 1e-30F, 1}, variant}}));
}

TEST_CASE("lights' derivatives match differences, and are finite at the poles and at no distance") {
    const uint32_t variant = GENERATE(0U, 1U, 2U, 3U);
    INFO("variant " << variant);
    checkAgainstDifferences(differentiate("lights", randomPoints(variant, 0)));
    checkFinite(differentiate("lights", {{{0, 1, 0, 0, 1, 0, 1, 1, 1}, {0, 0, 0}, variant},
                                         {{0, 0, -1, 0, 0, 0, 1, 1, 1, 0, 0, 0, 0.001F}, {0, 0, 0}, variant}}));
}

TEST_CASE("the shading helpers keep their derivatives when plain code calls them first") {
    constexpr uint32_t kHelpers = 16;
    const Buffer slopes(context().device(), kHelpers * sizeof(glm::vec4));
    shadingKernels("helpers.slang", {"main"}).at("main").bind("slopes", slopes).set("x", 0.4F).run(kHelpers);
    const auto results = slopes.download<glm::vec4>();
    for (size_t i = 0; i < kHelpers; ++i) {
        INFO("helper " << i);
        CHECK(results[i].x == Approx(results[i].z).epsilon(1e-2));
        CHECK(results[i].y == Approx(results[i].z).epsilon(1e-2));
    }
}

} // namespace isograd::test
