// The path tracer against Mitsuba 3, by the rule of tests/reference/compare.py.

#include "image/image_file.h"
#include "support/pictures.h"

#include <fmt/format.h>

namespace isograd::test {
namespace {

struct Errors {
    double mean = 0;
    double percentile95 = 0;
    double worst = 0;

    bool pass() const { return mean <= 0.01 && percentile95 <= 0.04 && worst <= 0.1; }
};

double worstChannel(glm::dvec3 v) {
    return std::max({v.r, v.g, v.b});
}

Errors errorsOf(const Image& image, const Image& reference) {
    REQUIRE(image.width() == reference.width());
    REQUIRE(image.height() == reference.height());
    const glm::dvec3 mean = meanOf(reference);
    const double floor = 0.1 * (mean.r + mean.g + mean.b) / 3;
    const auto ours = blockMeans(image, 8);
    const auto theirs = blockMeans(reference, 8);
    std::vector<double> errors;
    for (size_t i = 0; i < ours.size(); ++i)
        errors.push_back(worstChannel(glm::abs(ours[i] - theirs[i]) / (theirs[i] + floor)));
    std::ranges::sort(errors);
    return {worstChannel(glm::abs(meanOf(image) - mean) / glm::max(mean, floor)), errors[errors.size() * 95 / 100],
            errors.back()};
}

Image referenceOf(const std::string& name) {
    return readImage(sourcePath("tests/reference/scenes") / (name + ".exr")).image;
}

SceneSource referenceSource(const std::string& name, std::vector<Override> overrides = {}) {
    // Mitsuba's `path` made these, which has no caustics of point lights and suns.
    if (name == "balls" || name == "lens" || name == "shapes")
        overrides.push_back({"render.caustics", "false"});
    return {.file = sourcePath("tests/reference/scenes") / (name + ".toml"), .overrides = overrides};
}

void checkAgainstReference(const std::string& name) {
    const bool isLarge = name == "weekend";
    const Image image = render(isLarge ? referenceSource(name, {{"render.size", "[160, 90]"}}) : referenceSource(name));
    const Errors errors = errorsOf(image, referenceOf(isLarge ? "weekend-small" : name));
    if (!errors.pass())
        writeImage(buildPath("failed-" + name + ".exr"), image);
    INFO(fmt::format("{}: mean {:.4f}, 95th percentile {:.4f}, worst {:.4f}", name, errors.mean, errors.percentile95,
                     errors.worst));
    CHECK(errors.pass());
}

} // namespace

TEST_CASE("the reference scenes match Mitsuba at their own sample counts") {
    checkAgainstReference(GENERATE("balls", "cornell", "lens", "materials", "shapes", "sky", "weekend"));
}

TEST_CASE("nested glass, media and a caustic match Mitsuba at their own sample counts", "[.slow]") {
    checkAgainstReference(GENERATE("nested", "jade", "caustic"));
}

TEST_CASE("the comparison rejects planted faults") {
    const auto passes = [](std::vector<Override> fault) {
        fault.push_back({"render.samples", "128"});
        return errorsOf(render(referenceSource("balls", fault)), referenceOf("balls")).pass();
    };
    CHECK(passes({}));
    CHECK_FALSE(passes({{"lights.key.intensity", "31.5"}}));
    CHECK_FALSE(passes({{"objects.glass.material.ior", "1.45"}}));
    CHECK_FALSE(passes({{"objects.red.position.x", "-1.15"}}));
}

} // namespace isograd::test
