#include "shading/fixtures.h"
#include "support/support.h"

#include <catch2/catch.hpp>

#include <cmath>
#include <set>

namespace isograd::test {
namespace {

Kernel& samplerKernel(const std::string& name) {
    static auto kernels = shadingKernels("sampler.slang", {"draw", "weigh"});
    return kernels.at(name);
}

struct Draws {
    uint32_t count = 1024;
    uint32_t seed = 0;
    uint32_t first = 0;
    uint32_t dimension = 0;
    bool acrossPixels = false;
};

/// One dimension's three numbers, and the first of the next dimension.
std::vector<glm::vec4> draw(const Draws& draws) {
    Kernel& kernel = samplerKernel("draw");
    const Buffer numbers(context().device(), draws.count * sizeof(glm::vec4));
    kernel.bind("numbers", numbers).set("seed", draws.seed).set("first", draws.first);
    kernel.set("dimension", draws.dimension).set("acrossPixels", draws.acrossPixels).run(draws.count);
    return numbers.download<glm::vec4>();
}

int cell(float u, int bits) {
    return static_cast<int>(std::ldexp(u, bits));
}

/// Whether each of 1024 points has a box of its own, with this many of the box's ten bits along the first axis.
bool isStratified(const std::vector<glm::vec4>& points, int first, int second, int bits) {
    std::set<std::pair<int, int>> boxes;
    for (const glm::vec4& point : points)
        boxes.emplace(cell(point[first], bits), cell(point[second], 10 - bits));
    return boxes.size() == 1024;
}

/// Tests that the points fill the four-dimensional cube evenly.
double evennessPValue(const std::vector<glm::vec4>& points) {
    std::vector<double> observed(4096);
    for (const glm::vec4& p : points)
        ++observed.at(((cell(p.x, 3) * 8 + cell(p.y, 3)) * 8 + cell(p.z, 3)) * 8 + cell(p.w, 3));
    return chiSquarePValue(observed, std::vector<double>(4096, static_cast<double>(points.size()) / 4096));
}

} // namespace

TEST_CASE("each run of samples is a net in xy and stratified in z") {
    const auto points = draw(
        {.seed = GENERATE(0U, 7U), .first = GENERATE(0U, 1024U, 1U << 24U, ~1023U), .dimension = GENERATE(0U, 900U)});
    for (int bits = 0; bits <= 10; ++bits)
        CHECK(isStratified(points, 0, 1, bits));
    CHECK(isStratified(points, 2, 2, 10));
    // Numbers that are only stratified one by one do not pass for a net.
    CHECK_FALSE(isStratified(points, 0, 2, 5));
}

TEST_CASE("the numbers are even and independent, within a pixel and across pixels") {
    constexpr uint32_t kCount = 1U << 20U;
    for (const bool acrossPixels : {false, true})
        for (const uint32_t dimension : {0U, 1U, 77U})
            CHECK(evennessPValue(draw({kCount, 1, 0, dimension, acrossPixels})) > significance(6));

    std::vector<glm::vec4> tied = draw({.count = kCount, .acrossPixels = true});
    for (size_t i = 0; i < tied.size(); i += 50)
        tied[i].w = tied[i].x;
    CHECK(evennessPValue(tied) < 1e-6);
}

TEST_CASE("a sample depends on its seed and index alone") {
    CHECK(draw({.count = 64, .first = 100})[0] == draw({.count = 128})[100]);
    CHECK(draw({.count = 64, .seed = 1})[0] != draw({.count = 64})[0]);
}

TEST_CASE("the power heuristic holds for any densities") {
    Kernel& kernel = samplerKernel("weigh");
    const auto [chosen, other, weight] = GENERATE(table<float, float, float>({{1, 2, 0.2F},
                                                                              {2e25F, 1e25F, 0.8F},
                                                                              {1e-25F, 1e-25F, 0.5F},
                                                                              {1, 0, 1},
                                                                              {0, 0, 1},
                                                                              {0, 1, 0},
                                                                              {1e-20F, 1e30F, 0}}));
    const Buffer numbers(context().device(), sizeof(glm::vec4));
    kernel.bind("numbers", numbers).set("chosen", chosen).set("other", other).run(1);
    CHECK(numbers.download<float>()[0] == Approx(weight).margin(1e-6));
}

} // namespace isograd::test
