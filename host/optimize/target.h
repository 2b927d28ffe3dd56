#pragma once

#include "image/image_file.h"
#include "render/film.h"
#include "scene/scene.h"

#include <string>
#include <vector>

namespace isograd {

/// A picture that a fit tries to match. A view with a mask gives one for its colours and one for its outline.
struct FitTarget {
    /// The file's name, to show.
    std::string name;
    View view;
    /// It is 1 inside the outline and 0 outside, in place of colours.
    bool isOutline = false;
    Image image;
    /// How much each channel of each pixel counts, from 0 to 1.
    Image weight;
    /// 1 where the file's value was clipped, so that `image` is only a lower bound.
    Image isClipped;
};

/// A view's picture as its file has it.
struct ViewPicture {
    ImageFile file;
    /// 1 on the object and 0 around it, if that is known.
    std::optional<Image> coverage;
};

ViewPicture readViewPicture(const FitView& source);

/// Those of one view, shrunk to at most `maxPixels` each. That for its colours is first.
std::vector<FitTarget> readTargets(const Scene& scene, const FitView& source, size_t maxPixels);
/// Those of all views of the scene's `[fit]` table.
std::vector<FitTarget> readTargets(const Scene& scene, size_t maxPixels);

} // namespace isograd
