#pragma once

// For the tests of the layers from render upwards.

#include "io/load.h"
#include "render/renderer.h"
#include "support/support.h"

#include <catch2/catch.hpp>

namespace isograd::test {

/// Renders a scene, which must have no bad samples.
inline Image render(const Program& program) {
    Renderer renderer(program);
    renderer.render();
    CHECK(renderer.statistics().badSamples == 0);
    return renderer.download();
}

inline Image render(const SceneSource& source) {
    return render(Program(context(), loadScene(context().compiler(), source)));
}

/// The means of nearly equal blocks that cover the image, each at least `side` pixels across.
inline std::vector<glm::dvec3> blockMeans(const Image& image, int side) {
    const int columns = std::max(image.width() / side, 1);
    const int rows = std::max(image.height() / side, 1);
    std::vector<glm::dvec4> sums(static_cast<size_t>(columns) * rows);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x)
            sums[y * rows / image.height() * columns + x * columns / image.width()] +=
                glm::dvec4(glm::vec3(image.at(x, y)), 1);
    }
    std::vector<glm::dvec3> means;
    means.reserve(sums.size());
    for (const glm::dvec4& sum : sums)
        means.push_back(glm::dvec3(sum) / sum.w);
    return means;
}

inline glm::dvec3 meanOf(const Image& image) {
    return blockMeans(image, kMaxImageSide).front();
}

} // namespace isograd::test
