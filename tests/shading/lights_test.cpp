#include "shading/directions.h"
#include "shading/fixtures.h"

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

namespace isograd::test {
namespace {

/// The red radiance of the image sky in a direction of the world.
float skyRadiance(glm::vec3 world, float rotation = 0) {
    const glm::vec3 turned = glm::normalize(glm::vec3(world.z, world.x, world.y));
    return evaluate({.kind = Kind::ImageSky, .degrees = rotation}, {turned})[0].value.r;
}

double meanWeight(const std::vector<Answer>& samples) {
    double sum = 0;
    for (const Answer& sample : samples)
        sum += sample.value.r;
    return sum / static_cast<double>(samples.size());
}

} // namespace

TEST_CASE("lights and skies pick directions with the density that they state") {
    useSky(randomImage(16, 8));
    // The edges of the cones and of the sky's cells lie on those of the test's bins, which keeps its integrals exact.
    const std::vector<Subject> subjects{{.kind = Kind::Cone, .degrees = 45},
                                        {.kind = Kind::Cone, .degrees = 135},
                                        {.wo = {0, 0, -3}, .kind = Kind::Sun, .degrees = 45},
                                        {.kind = Kind::DefaultSky},
                                        {.kind = Kind::ImageSky},
                                        {.kind = Kind::ImageSky, .degrees = -112.5F}};
    for (const Subject& subject : subjects) {
        INFO(describe(subject));
        CHECK(directionsPValue(subject, subject) > significance(subjects.size()));
    }
    CHECK(directionsPValue({.kind = Kind::Cone, .degrees = 44.8F}, subjects[0]) < 1e-6);
    CHECK(directionsPValue({.kind = Kind::ImageSky, .degrees = 2}, subjects[4]) < 1e-6);
}

TEST_CASE("a sun of any size gives its irradiance, and rays find it where it is sampled") {
    const Subject sun{tilted(70), Kind::Sun, glm::vec3(3), 0, 0, GENERATE(0.0F, 0.02F, 0.53F, 30.0F, 180.0F)};
    INFO(describe(sun));
    const std::vector<Answer> samples = pick(sun, 8192);
    double irradiance = 0;
    std::vector<glm::vec3> directions;
    for (const Answer& sample : samples) {
        irradiance += sample.value.r * glm::dot(sample.direction, sun.wo) / 8192;
        directions.push_back(sample.direction);
    }
    CHECK(irradiance == Approx(3).epsilon(1e-3));

    const auto agrees = [&](const Answer& seen) {
        return seen.pdf == Approx(samples[0].pdf) && seen.value.r == Approx(samples[0].value.r * samples[0].pdf);
    };
    CHECK(std::ranges::count_if(evaluate(sun, directions), agrees) >= 8176);
    CHECK(evaluate(sun, {tilted(70 + 0.51F * sun.degrees)})[0].value.r == 0);
}

TEST_CASE("an image sky is the right way round, closed at its seam, and turns like an object") {
    Image sky(4, 2);
    for (int x = 0; x < 4; ++x) {
        sky.at(x, 0) = glm::vec4(static_cast<float>(1 << x));
        sky.at(x, 1) = glm::vec4(0);
    }
    useSky(sky);
    const auto near = [](double value) { return Approx(value).epsilon(4e-3); };
    CHECK(skyRadiance({0, 1, -1}) == near((2 + 4) / 2.0));
    CHECK(skyRadiance({1, 1, 0}) == near((4 + 8) / 2.0));
    CHECK(skyRadiance({1, 0, 0}) == near((4 + 8) / 4.0));
    for (const float x : {-1e-6F, 0.0F, 1e-6F})
        CHECK(skyRadiance({x, 1, 1}) == near((8 + 1) / 2.0));
    CHECK(skyRadiance({0, 1, 0}) == near(3));
    CHECK(skyRadiance({0, -1, 0}) == 0);
    CHECK(skyRadiance({-1, 1, 0}, 90) == near(skyRadiance({0, 1, -1})));
}

TEST_CASE("a black sky is sampled evenly and gives nothing") {
    useSky(Image(8, 4));
    const std::vector<Answer> samples = pick({.kind = Kind::ImageSky}, 1024);
    CHECK(meanWeight(samples) == 0);
    CHECK(std::ranges::all_of(samples, [](const Answer& sample) { return sample.pdf > 0.05; }));
}

TEST_CASE("one texel of a million gives its light without fireflies") {
    // In a small sky, at the seam, at a pole, and in a sky that is finer than its sampling table.
    const auto [width, x, y] = GENERATE(table<int, int, int>({{64, 20, 9}, {64, 0, 16}, {64, 5, 0}, {1500, 701, 300}}));
    const int height = width / 2;
    Image sky(width, height, glm::vec4(0.1F));
    sky.at(x, y) = glm::vec4(1e6F);
    useSky(sky);

    // The texel's tent over the sphere. At a pole, its upper half is flat.
    double solidAngle = 0;
    constexpr int kSteps = 100;
    for (int i = 0; i < height * kSteps; ++i) {
        const double row = (i + 0.5) / kSteps;
        const double tent = std::max(1 - std::abs(std::max(row, 0.5) - (y + 0.5)), 0.0);
        solidAngle += tent * std::sin(std::numbers::pi * row / height) * (std::numbers::pi / height / kSteps) *
                      (2 * std::numbers::pi / width);
    }
    const double total = 1e6 * solidAngle + 0.1 * 4 * std::numbers::pi;

    const std::vector<Answer> samples = pick({.kind = Kind::ImageSky}, 1U << 16U);
    CHECK(meanWeight(samples) == Approx(total).epsilon(3e-3));
    CHECK(std::ranges::all_of(samples, [&](const Answer& sample) { return sample.value.r < 20 * total; }));
}

} // namespace isograd::test
