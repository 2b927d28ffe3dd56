#include "optimize/photo_survey.h"

#include "base/cancellation.h"
#include "image/cut_out.h"
#include "image/resample.h"
#include "isograd/error.h"
#include "optimize/target.h"

#include <glm/geometric.hpp>

#include <algorithm>

namespace isograd {
namespace {

constexpr int kHullCells = 64;
constexpr int kHullMaskSide = 128;
/// A point is in the hull if so many of the cameras see it, and no more than so many of those see the background there.
constexpr double kLeastSeen = 0.5;
constexpr double kMostDissent = 0.1;
/// Of the longest side, on each side.
constexpr float kHullMargin = 0.04F;

bool touchesBorder(const Image& coverage) {
    const int last = kHullMaskSide - 1;
    for (int i = 0; i <= last; ++i)
        if (coverage.at(i, 0).r + coverage.at(i, last).r + coverage.at(0, i).r + coverage.at(last, i).r > 0)
            return true;
    return false;
}

class Silhouette {
public:
    Silhouette(const Photograph& photograph, const Image& coverage)
        : photograph_(&photograph), coverage_(resample(coverage, kHullMaskSide, kHullMaskSide)) {
        if (!touchesBorder(coverage_))
            beyondFrame_ = false;
    }

    /// Nothing if the picture cannot tell.
    std::optional<bool> covers(glm::dvec3 point) const {
        const glm::dvec3 local = (point - photograph_->position) * photograph_->axes;
        const glm::dvec2 direction = glm::dvec2(local.x, -local.y) / -local.z;
        const Lens& lens = photograph_->lens;
        // Far outside the picture, a lens's polynomial folds back into it.
        if (local.z >= 0 || glm::any(glm::greaterThan(glm::abs(direction), lens.halfField())))
            return beyondFrame_;
        const glm::dvec2 uv = lens.project(direction) / lens.size;
        if (!(uv.x >= 0 && uv.y >= 0 && uv.x < 1 && uv.y < 1))
            return beyondFrame_;
        return coverage_.at(static_cast<int>(uv.x * kHullMaskSide), static_cast<int>(uv.y * kHullMaskSide)).r > 0;
    }

private:
    const Photograph* photograph_;
    Image coverage_;
    /// A picture that shows the whole outline has none of the object beyond its frame.
    std::optional<bool> beyondFrame_;
};

bool isInHull(const std::vector<Silhouette>& silhouettes, glm::dvec3 point) {
    double seen = 0;
    double dissent = 0;
    for (const Silhouette& silhouette : silhouettes)
        if (const std::optional<bool> isCovered = silhouette.covers(point)) {
            ++seen;
            dissent += *isCovered ? 0 : 1;
        }
    return seen >= kLeastSeen * static_cast<double>(silhouettes.size()) && dissent <= kMostDissent * seen;
}

/// Of the visual hull (Laurentini, 1994), as far as it lies in `within`.
Aabb boxOfHull(const std::vector<Silhouette>& silhouettes, const Aabb& within) {
    const glm::vec3 cell = within.size() / float{kHullCells};
    Aabb box;
    for (int i = 0; i < kHullCells * kHullCells * kHullCells; ++i) {
        const glm::ivec3 place = glm::ivec3(i / (kHullCells * kHullCells), i / kHullCells, i) % kHullCells;
        const glm::vec3 point = within.low + (glm::vec3(place) + 0.5F) * cell;
        if (isInHull(silhouettes, point))
            box = box.merged({point - cell, point + cell});
    }
    if (box.isEmpty())
        throw InputError("the photographs have no object in common: no point is seen in most of them, and inside its "
                         "outline. Check the cameras' matrices, and that the masks are white on the object");
    return box;
}

float medianOf(std::vector<float> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

Aabb findBox(const std::vector<Photograph>& photographs, const std::vector<Silhouette>& silhouettes) {
    const glm::dvec3 focus = focusOf(photographs);
    std::vector<float> reaches;
    reaches.reserve(photographs.size());
    for (const Photograph& each : photographs)
        reaches.push_back(static_cast<float>(glm::distance(each.position, focus) *
                                             std::min(1.5 * glm::length(each.lens.halfField()), 1.0)));
    const Aabb rough = boxOfHull(silhouettes, Aabb{focus, focus}.grown(medianOf(reaches)));
    // The second pass has finer cells, and finds thin ends that the first one missed.
    const Aabb box = boxOfHull(silhouettes, rough.grown(largest(rough.size()) / 4));
    return box.grown(kHullMargin * largest(box.size()));
}

float meanBrightness(const Image& picture, const Image& coverage) {
    glm::dvec2 sum(0);
    for (size_t i = 0; i < picture.pixels().size(); ++i) {
        const glm::vec4 color = picture.pixels()[i];
        sum += glm::dvec2((color.r + color.g + color.b) / 3, 1) * double{coverage.pixels()[i].r};
    }
    return sum.y > 0 ? static_cast<float>(sum.x / sum.y) : 0;
}

} // namespace

PhotoSurvey surveyPhotographs(const std::vector<Photograph>& photographs, const std::optional<Aabb>& givenBox) {
    PhotoSurvey survey;
    std::vector<Silhouette> silhouettes;
    std::vector<float> brightnesses;
    std::vector<int> heights;
    for (const Photograph& photograph : photographs) {
        throwIfCancelled();
        ViewPicture picture = readViewPicture(
            {.image = photograph.image, .mask = photograph.mask, .location = photograph.image.filename().string()});
        if (!picture.coverage) {
            picture.coverage = cutOut(picture.file.image);
            survey.needsCuttingOut = true;
        }
        // An unknown background can be painted onto any shape.
        if (!picture.coverage)
            throw InputError(
                photograph.image.string() +
                ": the object cannot be told from its background, which is not plain. Give the photographs masks or "
                "transparency; or, if you know what is around the object, model that in a scene for `isograd fit`");
        brightnesses.push_back(meanBrightness(picture.file.image, *picture.coverage));
        heights.push_back(picture.file.image.height());
        silhouettes.emplace_back(photograph, *picture.coverage);
    }
    survey.box = givenBox ? *givenBox : findBox(photographs, silhouettes);
    survey.brightness = medianOf(brightnesses);

    std::vector<float> pixelSizes;
    for (size_t i = 0; i < photographs.size(); ++i) {
        const Lens& lens = photographs[i].lens;
        const double distance = glm::distance(photographs[i].position, glm::dvec3(survey.box.center()));
        pixelSizes.push_back(static_cast<float>(distance / lens.focalLength.y * lens.size.y / heights[i]));
    }
    survey.pixelSize = medianOf(pixelSizes);
    return survey;
}

} // namespace isograd
