#pragma once

#include "image/image.h"
#include "program/kernel.h"
#include "program/texels.h"

namespace isograd::test {

/// Entry points of a Slang file in this folder, by name.
std::map<std::string, Kernel> shadingKernels(const std::string& file, const std::vector<std::string>& entryPoints);

enum class ImageRole { Texture, Sky };

/// One image, by way of an EXR file.
Texels texelsOf(const Image& image, ImageRole role);

/// Seeded colours in [0, 1].
Image randomImage(int width, int height);

/// Pearson's test of counts against their expected values. Bins that expect fewer than 5 are pooled.
double chiSquarePValue(const std::vector<double>& observed, const std::vector<double>& expected);

/// The p-value below which one of this many tests fails, so that a sound set fails once in a hundred (Šidák).
double significance(size_t tests);

} // namespace isograd::test
