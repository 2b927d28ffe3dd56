#pragma once

#include "image/image.h"

#include <optional>

namespace isograd {

/// 1 where a photograph shows an object and 0 where it shows the colour of its border, or something near that, such as
/// a dark cloth before black. Nothing if the border is not plain, or the picture has nothing else.
std::optional<Image> cutOut(const Image& photograph);

} // namespace isograd
