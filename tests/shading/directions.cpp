#include "shading/directions.h"

#include "shading/fixtures.h"
#include "support/support.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace isograd::test {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

using Kernels = std::map<std::string, Kernel>;

Kernels withSky(Kernels kernels, const Image& sky) {
    const Texels texels = texelsOf(sky, ImageRole::Sky);
    for (auto& [name, kernel] : kernels)
        texels.bind(kernel);
    return kernels;
}

Kernels& kernels() {
    static Kernels shared = withSky(shadingKernels("directions.slang", {"pick", "evaluate", "integrate"}), Image(1, 1));
    return shared;
}

std::vector<Answer> answersOf(Kernel kernel, const Subject& subject, uint32_t count) {
    const Buffer answers(context().device(), count * sizeof(Answer));
    kernel.bind("answers", answers).set("subject", subject).set("count", count).run(count);
    return answers.download<Answer>();
}

} // namespace

std::string describe(const Subject& subject) {
    return fmt::format("kind {}, wo.z {}, roughness {}, ior {}, degrees {}", static_cast<int>(subject.kind),
                       subject.wo.z, subject.roughness, subject.ior, subject.degrees);
}

glm::vec3 tilted(float degrees) {
    const float angle = degrees * kPi / 180;
    return {0.6F * std::sin(angle), 0.8F * std::sin(angle), std::cos(angle)};
}

void useSky(const Image& sky) {
    kernels() = withSky(kernels(), sky);
}

std::vector<Answer> pick(const Subject& subject, uint32_t count, Numbers numbers) {
    return answersOf(kernels().at("pick").set("stratified", numbers == Numbers::Stratified), subject, count);
}

std::vector<Answer> evaluate(const Subject& subject, const std::vector<glm::vec3>& directions) {
    std::vector<glm::vec4> padded;
    padded.reserve(directions.size());
    for (const glm::vec3& direction : directions)
        padded.emplace_back(direction, 0);
    return answersOf(kernels().at("evaluate").bind("directions", Buffer::from(context().device(), padded)), subject,
                     static_cast<uint32_t>(directions.size()));
}

double directionsPValue(const Subject& sampled, const Subject& evaluated) {
    constexpr uint32_t kSamples = 1'000'000;
    constexpr uint32_t kColumns = 64;
    constexpr uint32_t kRows = 32;
    const auto bin = [](float share, uint32_t bins) {
        return std::min(static_cast<uint32_t>(share * static_cast<float>(bins)), bins - 1);
    };

    std::vector<double> observed(size_t{kColumns} * kRows);
    for (const Answer& answer : pick(sampled, kSamples, Numbers::Independent)) {
        const glm::vec3 w = answer.direction;
        if (answer.pdf > 0)
            ++observed[bin(std::acos(std::clamp(w.z, -1.0F, 1.0F)) / kPi, kRows) * kColumns +
                       bin(0.5F + std::atan2(w.y, w.x) / (2 * kPi), kColumns)];
    }

    const Buffer probabilities(context().device(), observed.size() * sizeof(float));
    Kernel& integrate = kernels().at("integrate").bind("probabilities", probabilities);
    integrate.set("subject", evaluated).set("bins", std::array{kColumns, kRows}).run(kColumns, kRows);
    std::vector<double> expected;
    for (const float probability : probabilities.download<float>())
        expected.push_back(double{probability} * kSamples);
    return chiSquarePValue(observed, expected);
}

} // namespace isograd::test
