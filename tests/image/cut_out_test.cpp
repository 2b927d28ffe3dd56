#include "image/cut_out.h"

#include <catch2/catch.hpp>

#include <random>

using namespace isograd;

namespace {

void paint(Image& image, int left, int top, int right, int bottom, float grey) {
    for (int y = top; y < bottom; ++y)
        for (int x = left; x < right; ++x)
            image.at(x, y) = {grey, grey, grey, 1};
}

} // namespace

TEST_CASE("an object is cut out with its shadows, and without its gaps or the cloth that it stands on") {
    Image photograph(400, 300);
    paint(photograph, 0, 220, 400, 300, 0.015F);
    paint(photograph, 120, 60, 280, 240, 0.5F);
    paint(photograph, 120, 60, 160, 100, 0.015F);
    paint(photograph, 190, 120, 210, 200, 0);
    paint(photograph, 30, 30, 31, 31, 1);
    Image wanted(400, 300);
    paint(wanted, 120, 60, 280, 240, 1);
    paint(wanted, 190, 120, 210, 200, 0);
    CHECK(cutOut(photograph) == wanted);

    Image onWhite(400, 300, glm::vec4(0.9F));
    paint(onWhite, 120, 60, 280, 240, 0.3F);
    paint(onWhite, 190, 120, 210, 200, 0.9F);
    CHECK(cutOut(onWhite) == wanted);
}

TEST_CASE("nothing is cut out of clutter, or out of a blank picture") {
    Image photograph(64, 64);
    CHECK_FALSE(cutOut(photograph));
    std::mt19937 random(1);
    for (glm::vec4& pixel : photograph.pixels())
        pixel = glm::vec4(std::uniform_real_distribution<float>()(random));
    CHECK_FALSE(cutOut(photograph));
}
