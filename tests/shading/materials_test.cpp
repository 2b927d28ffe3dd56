#include "shading/directions.h"
#include "shading/fixtures.h"

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>

#include <cmath>

namespace isograd::test {
namespace {

/// Head on, slanted and grazing, from outside and from inside.
std::vector<Subject> roughSubjects() {
    const glm::vec3 color(0.9F, 0.5F, 0.2F);
    return {{tilted(40), Kind::Diffuse, color},
            {tilted(140), Kind::Diffuse, color},
            {tilted(120), Kind::DefaultBsdf},
            {tilted(0), Kind::Metal, color, 0.3F},
            {tilted(50), Kind::Metal, color, 0.5F},
            {tilted(95), Kind::Metal, color, 1},
            {tilted(0), Kind::Glass, color, 0.5F},
            {tilted(55), Kind::Glass, color, 0.6F, 1.33F},
            {tilted(85), Kind::Glass, color, 0.9F, 2.4F},
            {tilted(160), Kind::Glass, color, 0.6F},
            {tilted(125), Kind::Glass, color, 0.7F},
            {tilted(30), Kind::Plastic, color, 0.4F},
            {tilted(100), Kind::Plastic, color, 0.7F, 2},
            {tilted(50), Kind::MetallicRoughness, color, 0.5F}};
}

/// The share of the power from `wo` that is scattered, in the red channel.
double albedo(const Subject& subject) {
    constexpr uint32_t kSamples = 1U << 14U;
    double sum = 0;
    for (const Answer& answer : pick(subject, kSamples))
        sum += answer.value.r * answer.eta * answer.eta;
    return sum / kSamples;
}

/// The largest relative error of a sample's weight and density against `eval` and `pdf`.
float worstDisagreement(const Subject& sampled, const Subject& evaluated) {
    std::vector<Answer> samples = pick(sampled, 4096);
    std::erase_if(samples, [](const Answer& sample) { return sample.pdf == 0; });
    REQUIRE(samples.size() > 1000);
    std::vector<glm::vec3> directions;
    directions.reserve(samples.size());
    for (const Answer& sample : samples)
        directions.push_back(sample.direction);

    float worst = 0;
    const std::vector<Answer> values = evaluate(evaluated, directions);
    for (size_t i = 0; i < samples.size(); ++i) {
        // Beside the critical angle a rounded direction changes the little light that passes, so allow 1e-5.
        const float pdfError = std::abs(values[i].pdf - samples[i].pdf) / (samples[i].pdf + 0.01F);
        const float weightError = glm::distance(values[i].value / values[i].pdf, samples[i].value);
        const float error = pdfError + weightError + std::abs(glm::length(directions[i]) - 1);
        REQUIRE(std::isfinite(error));
        worst = std::max(worst, error);
    }
    return worst;
}

} // namespace

TEST_CASE("materials pick directions with the density that they state") {
    const std::vector<Subject> subjects = roughSubjects();
    for (const Subject& subject : subjects) {
        INFO(describe(subject));
        CHECK(directionsPValue(subject, subject) > significance(subjects.size()));
    }
}

TEST_CASE("a sample's weight is eval / pdf") {
    for (const Subject& subject : roughSubjects()) {
        INFO(describe(subject));
        CHECK(worstDisagreement(subject, subject) < 1e-3);
    }
}

TEST_CASE("the tests of sampling notice a roughness that is off by 4%") {
    const Kind kind = GENERATE(Kind::Metal, Kind::Glass, Kind::Plastic);
    const Subject right{tilted(70), kind, glm::vec3(0.5F), 0.5F};
    const Subject wrong{tilted(70), kind, glm::vec3(0.5F), 0.52F};
    CHECK(directionsPValue(wrong, right) < 1e-6);
    CHECK(worstDisagreement(wrong, right) > 1e-2);
}

TEST_CASE("no material gains energy") {
    const Kind kind = GENERATE(Kind::Metal, Kind::Glass, Kind::Plastic);
    for (const float roughness : {0.0F, 0.01F, 0.15F, 0.25F, 0.35F, 0.5F, 0.7F, 1.0F}) {
        for (const float degrees : {0.0F, 30.0F, 50.0F, 60.0F, 70.0F, 80.0F, 89.5F, 150.0F}) {
            for (const float ior : {1.0F, 1.33F, 2.5F}) {
                const Subject subject{tilted(degrees), kind, glm::vec3(1), roughness, ior};
                INFO(describe(subject));
                CHECK(albedo(subject) < 1.001);
            }
        }
    }
    CHECK(albedo({tilted(30), kind, glm::vec3(1.01F)}) > 1.001);
}

TEST_CASE("smooth white materials lose no energy") {
    const Kind kind = GENERATE(Kind::Diffuse, Kind::Metal, Kind::Glass, Kind::Plastic);
    const Subject subject{tilted(GENERATE(0.0F, 60.0F, 88.0F, 110.0F, 170.0F)), kind};
    INFO(describe(subject));
    CHECK(albedo(subject) == Approx(1).margin(1e-3));
}

TEST_CASE("materials are reciprocal") {
    for (Subject subject : roughSubjects()) {
        if (subject.kind == Kind::DefaultBsdf)
            continue;
        INFO(describe(subject));
        const glm::vec3 wo = subject.wo;
        for (const Answer& sample : pick(subject, 16)) {
            const glm::vec3 wi = sample.direction;
            if (sample.pdf == 0)
                continue;
            const float there = sample.value.g * sample.pdf / std::abs(wi.z) * sample.eta * sample.eta;
            subject.wo = wi;
            CHECK(evaluate(subject, {wo})[0].value.g / std::abs(wo.z) == Approx(there).epsilon(2e-3));
        }
    }
}

TEST_CASE("clear glass follows Snell and Fresnel") {
    constexpr uint32_t kSamples = 1U << 14U;
    // The angle outside, and the reflectance there for an index of 1.5.
    const auto [degrees, reflectance] =
        GENERATE(table<float, double>({{0, 0.04}, {60, 0.08919}, {80, 0.38770}, {135, 1}}));
    const glm::vec3 wo = tilted(degrees);
    double reflected = 0;
    float worst = 0;
    for (const Answer& sample : pick({wo, Kind::Glass, glm::vec3(0.5F)}, kSamples)) {
        const bool reflects = sample.direction.z * wo.z > 0;
        const float eta = reflects ? 1 : 1.5F;
        reflected += reflects ? 1 : 0;
        worst = std::max(worst, std::abs(sample.direction.y * eta + wo.y) + std::abs(sample.eta - eta) + sample.pdf +
                                    std::abs(sample.value.r - (reflects ? 1 : 0.5F / 2.25F)));
    }
    CHECK(worst < 1e-5);
    CHECK(reflected / kSamples == Approx(reflectance).margin(2e-4));
}

TEST_CASE("a mirror has Schlick's reflectance") {
    const Answer sample = pick({tilted(60), Kind::Metal, glm::vec3(0.2F)}, 1)[0];
    CHECK(glm::distance(sample.direction, tilted(-60)) < 1e-6);
    CHECK(sample.value.r == Approx(0.2 + 0.8 / 32));
    CHECK(sample.pdf == 0);
}

} // namespace isograd::test
