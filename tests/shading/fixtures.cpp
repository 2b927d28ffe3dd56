#include "shading/fixtures.h"

#include "image/image_file.h"
#include "support/support.h"

#include <cmath>
#include <random>

namespace isograd::test {

std::map<std::string, Kernel> shadingKernels(const std::string& file, const std::vector<std::string>& entryPoints) {
    const auto compiled = context().compiler().compile({.file = sourcePath("tests/shading") / file}, entryPoints);
    std::map<std::string, Kernel> kernels;
    for (size_t i = 0; i < entryPoints.size(); ++i)
        kernels.emplace(entryPoints[i], Kernel(context(), compiled[i]));
    return kernels;
}

Texels texelsOf(const Image& image, ImageRole role) {
    const TempFolder folder;
    writeImage(folder / "image.exr", image);
    return {context().device(), {{.file = folder / "image.exr", .isEnvironment = role == ImageRole::Sky}}};
}

Image randomImage(int width, int height) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> uniform;
    Image image(width, height);
    for (glm::vec4& color : image.pixels())
        color = {uniform(random), uniform(random), uniform(random), 1};
    return image;
}

double chiSquarePValue(const std::vector<double>& observed, const std::vector<double>& expected) {
    constexpr double kFewest = 5;
    double sum = 0;
    double freedom = 0;
    double pooledObserved = 0;
    double pooledExpected = 0;
    for (size_t i = 0; i < observed.size(); ++i) {
        if (expected[i] < kFewest) {
            pooledObserved += observed[i];
            pooledExpected += expected[i];
        } else {
            sum += std::pow(observed[i] - expected[i], 2) / expected[i];
            ++freedom;
        }
    }
    // The pool adds a degree of freedom and the fixed total takes one away.
    sum += std::pow(pooledObserved - pooledExpected, 2) / std::max(pooledExpected, kFewest);

    // The cube root of the statistic is very nearly normal (Wilson and Hilferty, 1931).
    const double variance = 2 / (9 * freedom);
    return std::erfc((std::cbrt(sum / freedom) - 1 + variance) / std::sqrt(2 * variance)) / 2;
}

double significance(size_t tests) {
    return 1 - std::pow(0.99, 1 / static_cast<double>(tests));
}

} // namespace isograd::test
