#include "image/image_file.h"
#include "isograd/error.h"
#include "shading/fixtures.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <cmath>
#include <numbers>

namespace isograd::test {
namespace {

enum class Lookup : uint32_t { Checker, Noise, Image, BlurredSky };

/// Mirrors textures.slang.
struct Query {
    glm::vec3 position{0};
    float width = 0;
    glm::vec3 normal{0, 1, 0};
    uint32_t hasCoordinates = 1;
};

Query flat(float u, float v, float width = 0) {
    return {{u, 0, v}, width};
}

/// A texture of some size, and the scene's images.
struct Texture {
    Lookup lookup;
    glm::vec2 size{1};
    Texels texels = texelsOf(Image(1, 1), ImageRole::Texture);
    uint32_t image = 0;

    std::vector<glm::vec4> at(const std::vector<Query>& queries) const {
        static Kernel kernel = shadingKernels("textures.slang", {"look"}).at("look");
        const auto count = static_cast<uint32_t>(queries.size());
        const Buffer colors(context().device(), count * sizeof(glm::vec4));
        texels.bind(kernel);
        kernel.bind("queries", Buffer::from(context().device(), queries)).bind("colors", colors);
        kernel.set("size", size).set("lookup", lookup).set("image", image).set("count", count).run(count);
        return colors.download<glm::vec4>();
    }

    glm::vec4 at(const Query& query) const { return at(std::vector{query})[0]; }
};

/// An image laid so that a texel is a unit square.
Texture pictureOf(const Image& image) {
    return {Lookup::Image, {image.width(), image.height()}, texelsOf(image, ImageRole::Texture)};
}

Query texelCenter(const Image& image, int x, int y, float width = 0) {
    return flat(static_cast<float>(2 * x + 1 - image.width()) / 2, static_cast<float>(2 * y + 1 - image.height()) / 2,
                width);
}

/// The mean and the standard deviation of the red channel.
std::pair<double, double> statistics(std::span<const glm::vec4> colors) {
    double sum = 0;
    double squares = 0;
    for (const glm::vec4& color : colors) {
        sum += color.r / static_cast<double>(colors.size());
        squares += color.r * color.r / static_cast<double>(colors.size());
    }
    return {sum, std::sqrt(std::max(squares - sum * sum, 0.0))};
}

/// Points that cover a square evenly.
std::vector<Query> grid(glm::vec2 center, float edge, float width) {
    constexpr int kSide = 400;
    std::vector<Query> queries;
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
            const glm::vec2 uv = center + edge * ((glm::vec2(x, y) + 0.5F) / float{kSide} - 0.5F);
            queries.push_back(flat(uv.x, uv.y, width));
        }
    }
    return queries;
}

} // namespace

TEST_CASE("a checker is even where floor(u / size) + floor(v / size) is") {
    const Texture checker{Lookup::Checker, glm::vec2(0.5F)};
    for (const float u : {-1.0F, -0.3F, 0.0F, 0.25F, 0.5F, 0.99F, 4000.1F}) {
        for (const float v : {-0.6F, 0.0F, 0.7F}) {
            const bool even = static_cast<int>(std::floor(2 * u) + std::floor(2 * v)) % 2 == 0;
            CHECK(glm::vec3(checker.at(flat(u, v))) == (even ? glm::vec3(1, 2, 3) : glm::vec3(0)));
        }
    }
}

TEST_CASE("a filtered checker is the mean over its footprint") {
    const Texture checker{Lookup::Checker, glm::vec2(0.5F)};
    for (const float width : {0.1F, 0.45F, 0.7F, 1.0F, 1.6F})
        CHECK(checker.at(flat(0.47F, -1.02F, width)).r ==
              Approx(statistics(checker.at(grid({0.47F, -1.02F}, width, 0))).first).margin(3e-3));
    CHECK(checker.at(flat(0.2F, 0.2F, 1e9F)).r == Approx(0.5));
    CHECK(checker.at(flat(5000.2F, 5000.2F, 1e-6F)).r == Approx(1));
    CHECK(checker.at(flat(5000, 5000.2F, 1e-6F)).r == Approx(0.5));
}

TEST_CASE("noise keeps its mean as its detail fades") {
    const Texture noise{Lookup::Noise, glm::vec2(0.25F)};
    double lastDeviation = 0.25;
    for (const float width : {0.0F, 0.06F, 0.15F, 0.25F}) {
        const auto [mean, deviation] = statistics(noise.at(grid({0, 0}, 40, width)));
        CHECK(mean == Approx(0.5).margin(0.005));
        CHECK(deviation < lastDeviation);
        CHECK((deviation > 0.04) == (width < 0.25F));
        lastDeviation = deviation;
    }
}

TEST_CASE("texels keep their values over a wide range") {
    Image image = randomImage(37, 21);
    // Brightest in the middle: the picture repeats, and rounding mixes a trace of its last row into its first.
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            image.at(x, y) *= std::pow(2.5F, static_cast<float>(15 - 2 * std::abs(y - 10)));
    const Texture picture = pictureOf(image);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const glm::vec3 color = image.at(x, y);
            const glm::vec3 error = glm::abs(glm::vec3(picture.at(texelCenter(image, x, y))) - color);
            CHECK(std::max({error.r, error.g, error.b}) < 0.003F * std::max({color.r, color.g, color.b}));
        }
    }
    CHECK(pictureOf(Image(3, 2, glm::vec4(0.1F))).at(flat(0.3F, 0.1F)).g == Approx(0.1).epsilon(1e-6));
}

TEST_CASE("values that light cannot have are mended") {
    Image image(4, 1, glm::vec4(2));
    image.at(0, 0) = {NAN, -1, INFINITY, 1};
    const glm::vec4 color = pictureOf(image).at(texelCenter(image, 0, 0));
    CHECK(glm::distance(color, glm::vec4(0, 0, 2, 1)) < 1e-5);
}

TEST_CASE("a picture repeats, and blurs to its mean as the footprint grows") {
    const Image image = randomImage(GENERATE(16, 13), GENERATE(8, 1, 7));
    const Texture picture = pictureOf(image);
    const float corners = image.at(0, 0).r + image.at(image.width() - 1, 0).r + image.at(0, image.height() - 1).r +
                          image.at(image.width() - 1, image.height() - 1).r;
    CHECK(picture.at(flat(-1.5F * picture.size.x, 2.5F * picture.size.y)).r == Approx(corners / 4).epsilon(3e-3));
    for (const float width : {16.0F, 1e12F})
        CHECK(picture.at(flat(1, 2, width)).r == Approx(statistics(image.pixels()).first).epsilon(3e-3));
}

TEST_CASE("the footprint picks the mip level") {
    Image stripes(16, 16);
    for (int y = 0; y < 16; ++y)
        for (int x = 0; x < 16; ++x)
            stripes.at(x, y) = glm::vec4(x % 2 == 0 ? 1 : 0);
    const Texture picture = pictureOf(stripes);
    CHECK(picture.at(texelCenter(stripes, 4, 4, 1)).r == Approx(1));
    CHECK(picture.at(texelCenter(stripes, 4, 4, std::numbers::sqrt2_v<float>)).r == Approx(0.75).epsilon(1e-3));
    CHECK(picture.at(texelCenter(stripes, 4, 4, 2)).r == Approx(0.5).epsilon(1e-3));
}

TEST_CASE("a picture reads the right way round on every face of a box") {
    Image image(2, 2);
    image.at(1, 0) = glm::vec4(1);
    const Texture picture = pictureOf(image);
    using Face = std::pair<glm::vec3, glm::vec3>;
    for (const auto& [normal, up] :
         {Face{{0, 0, 1}, {0, 1, 0}}, Face{{0, 0, -1}, {0, 1, 0}}, Face{{1, 0, 0}, {0, 1, 0}},
          Face{{-1, 0, 0}, {0, 1, 0}}, Face{{0, 1, 0}, {0, 0, -1}}, Face{{0, -1, 0}, {0, 0, 1}}}) {
        const glm::vec3 right = glm::cross(-normal, up);
        CHECK(picture.at({normal + (right + up) / 2.0F, 0, normal, 0}).r == Approx(1));
    }
    const Texture white = pictureOf(Image(1, 1, glm::vec4(1)));
    CHECK(white.at({{1, 2, 3}, 0, glm::normalize(glm::vec3(1)), 0}).r == Approx(1));
}

TEST_CASE("8-bit colour is sRGB, and roughness is linear") {
    const TempFolder folder;
    writeImage(folder / "grey.png", Image(2, 2, glm::vec4(0.4F)), {.transfer = Transfer::Linear});
    Texture picture{
        Lookup::Image, glm::vec2(1),
        Texels(context().device(), {{.file = folder / "grey.png"}, {.file = folder / "grey.png", .linear = true}})};
    CHECK(picture.at(flat(0, 0)).r == Approx(0.132868).epsilon(1e-4));
    picture.image = 1;
    CHECK(picture.at(flat(0, 0)).r == Approx(0.4));
}

TEST_CASE("images spill into the second buffer, and past that are refused") {
    const TempFolder folder;
    const Image image = randomImage(32, 16);
    writeImage(folder / "a.exr", image);
    const ImageUse use{.file = folder / "a.exr", .location = "scene.toml:3: file"};
    constexpr uint64_t kBytes = uint64_t{32} * 16 * 4;

    const Texture picture{Lookup::Image, {32, 16}, Texels(context().device(), {use}, kBytes)};
    CHECK(picture.at(texelCenter(image, 31, 15)).r == Approx(image.at(31, 15).r).margin(3e-3));
    CHECK(picture.at(flat(0, 0, 100)).r == Approx(statistics(image.pixels()).first).epsilon(3e-3));
    CHECK_THROWS_WITH(Texels(context().device(), {use, use}, kBytes),
                      Catch::StartsWith("scene.toml:3: file: ") && Catch::Contains("fewer or smaller images"));
    CHECK_THROWS_AS(Texels(context().device(), {{.file = folder / "missing.png"}}), InputError);
}

TEST_CASE("a blurred sky is about the mean over a cone") {
    const int height = GENERATE(8, 100);
    Image sky(2 * height, height);
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < 2 * height; ++x)
            sky.at(x, y) = glm::vec4(static_cast<float>(1 + std::cos(std::numbers::pi * (y + 0.5) / height)));
    const Texture blurred{Lookup::BlurredSky, glm::vec2(1), texelsOf(sky, ImageRole::Sky)};
    for (const float angle : {0.0F, 0.3F, 0.8F, 1.5F})
        for (const glm::vec3& direction : {glm::vec3(0, 1, 0), glm::vec3(0.6F, -0.8F, 0)})
            CHECK(blurred.at({.width = angle, .normal = direction}).r ==
                  Approx(1 + direction.y * (1 + std::cos(angle)) / 2).margin(0.08));
}

} // namespace isograd::test
