#include "optimize/target.h"

#include "image/cut_out.h"
#include "image/resample.h"
#include "isograd/error.h"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

/// JPEG's rounding can put a clipped pixel a code or two below white.
constexpr float kClipped = 0.98F;

ImageFile readFor(const FitView& view, const std::filesystem::path& file, Transfer transfer) {
    try {
        return readImage(file, transfer);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", view.location, error.what()));
    }
}

bool isTranslucent(const ImageFile& file) {
    return file.hasAlpha && std::ranges::any_of(file.image.pixels(), [](glm::vec4 pixel) { return pixel.a < 1; });
}

template <typename Function>
Image mapped(Image image, Function function) {
    for (glm::vec4& pixel : image.pixels())
        pixel = glm::vec4(glm::vec3(function(pixel)), 1);
    return image;
}

/// 1 inside the cut-out and 0 outside: the mask's alpha or else its brightness, or the picture's own alpha.
std::optional<Image> readCoverage(const FitView& view, const ImageFile& picture) {
    const auto alpha = [](glm::vec4 pixel) { return std::clamp(pixel.a, 0.0F, 1.0F); };
    if (!view.mask)
        return isTranslucent(picture) ? std::optional(mapped(picture.image, alpha)) : std::nullopt;
    const ImageFile mask = readFor(view, *view.mask, Transfer::Linear);
    if (mask.image.width() != picture.image.width() || mask.image.height() != picture.image.height())
        throw InputError(fmt::format("{}: the mask is {}x{}, but the image is {}x{}", view.location, mask.image.width(),
                                     mask.image.height(), picture.image.width(), picture.image.height()));
    if (isTranslucent(mask))
        return mapped(mask.image, alpha);
    return mapped(mask.image,
                  [](glm::vec4 pixel) { return std::clamp((pixel.r + pixel.g + pixel.b) / 3, 0.0F, 1.0F); });
}

void requireFinite(const FitView& view, const Image& image) {
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            if (glm::any(glm::isnan(image.at(x, y))) || glm::any(glm::isinf(image.at(x, y))))
                throw InputError(fmt::format("{}: pixel ({}, {}) is NaN or infinite, so the loss would be too",
                                             view.location, x, y));
        }
    }
}

/// Takes a lens out of a view's pictures. Returns where they hold anything.
Image throughPinhole(const FitView& view, Image& image, std::optional<Image>& coverage) {
    if (!view.lens)
        return {image.width(), image.height(), glm::vec4(1)};
    try {
        Rectified rectified = rectify(image, *view.lens);
        image = std::move(rectified.image);
        if (coverage) {
            coverage = rectify(*coverage, *view.lens).image;
            std::ranges::transform(coverage->pixels(), rectified.isSeen.pixels(), coverage->pixels().begin(),
                                   std::multiplies());
        }
        return std::move(rectified.isSeen);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", view.location, error.what()));
    }
}

/// The largest size within the limit whose shape is closest to the picture's, so that the camera sees the same.
glm::ivec2 workingSize(const Image& image, size_t maxPixels) {
    const double aspect = static_cast<double>(image.width()) / image.height();
    if (image.pixels().size() <= maxPixels)
        return {image.width(), image.height()};
    const int tallest = std::max(static_cast<int>(std::sqrt(static_cast<double>(maxPixels) / aspect)), 1);
    const auto misfit = [&](int height) { return std::abs(height * aspect - std::round(height * aspect)); };
    int best = tallest;
    for (int height = tallest; height > tallest * 3 / 4; --height)
        best = misfit(height) < misfit(best) - 1e-9 ? height : best;
    return {std::max(static_cast<int>(std::round(best * aspect)), 1), best};
}

} // namespace

ViewPicture readViewPicture(const FitView& source) {
    ImageFile file = readFor(source, source.image, Transfer::Srgb);
    requireFinite(source, file.image);
    std::optional<Image> coverage = readCoverage(source, file);
    if (!coverage && source.isCutOut && !(coverage = cutOut(file.image)))
        throw InputError(source.location + ": it shows no object before a plain background; give it a mask");
    if (coverage)
        requireFinite(source, *coverage);
    else if (source.match == Match::Outline)
        throw InputError(fmt::format("{}: an outline needs a mask, or an image with transparency", source.location));
    return {std::move(file), std::move(coverage)};
}

std::vector<FitTarget> readTargets(const Scene& scene, const FitView& source, size_t maxPixels) {
    ViewPicture picture = readViewPicture(source);
    ImageFile& file = picture.file;
    std::optional<Image>& coverage = picture.coverage;
    std::vector<FitTarget> targets;
    const Image isSeen = throughPinhole(source, file.image, coverage);
    const glm::ivec2 size = workingSize(file.image, maxPixels);
    const auto shrunk = [&](const Image& image) { return resample(image, size.x, size.y); };
    const View view{size, source.camera.quad, scene.render.seed};
    // A pixel on a cut's edge is mixed with a background that the scene does not have.
    const auto whollyInside = [](glm::vec4 pixel) { return pixel.r > 0.99F ? 1.0F : 0.0F; };
    const Image everywhere = mapped(shrunk(isSeen), whollyInside);
    const std::string name = source.image.filename().string();

    if (source.match != Match::Outline) {
        const Image clipped = mapped(file.image, [&](glm::vec4 pixel) {
            return glm::greaterThanEqual(glm::vec3(pixel), glm::vec3(file.integerCoded ? kClipped : INFINITY));
        });
        const auto anywhere = [](glm::vec4 pixel) { return glm::greaterThan(glm::vec3(pixel), glm::vec3(0)); };
        targets.push_back({name, view, false, mapped(shrunk(file.image), [](glm::vec4 pixel) { return pixel; }),
                           coverage ? mapped(shrunk(*coverage), whollyInside) : everywhere,
                           mapped(shrunk(clipped), anywhere)});
    }
    if (coverage && source.match != Match::Colors)
        targets.push_back({name + ", outline", view, true, shrunk(*coverage), everywhere, Image(size.x, size.y)});
    return targets;
}

std::vector<FitTarget> readTargets(const Scene& scene, size_t maxPixels) {
    std::vector<FitTarget> targets;
    for (const FitView& source : scene.fit->views)
        std::ranges::move(readTargets(scene, source, maxPixels), std::back_inserter(targets));
    return targets;
}

} // namespace isograd
