#pragma once

#include <array>

namespace isograd {

using Float3 = std::array<float, 3>;

struct BoundingBox {
    Float3 low = {};
    Float3 high = {};
};

} // namespace isograd
