#pragma once

#include "image/image.h"

#include <glm/vec3.hpp>

#include <string_view>

namespace isograd {

/// The linear colour of a signed value: blue at -1 and below, white at 0, red at 1 and above. NaN is black.
glm::vec3 signedColor(float value);

/// A round number for the end of the scale that shows this image well: a few outliers do not wash out the rest.
float signedRangeFor(const Image& values);

/// Shows the mean of each pixel's red, green and blue on the signed scale, from -range to range.
Image signedColors(Image values, float range);

/// The picture with a band added below it that shows the signed scale, its numbers and a caption.
Image withSignedLegend(const Image& picture, float range, std::string_view caption = {});

} // namespace isograd
