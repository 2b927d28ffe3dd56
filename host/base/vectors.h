#pragma once

#include "isograd/geometry.h"

#include <glm/vec3.hpp>

namespace isograd {

inline Float3 toFloat3(glm::vec3 v) {
    return {v.x, v.y, v.z};
}

inline glm::vec3 toVec3(const Float3& v) {
    return {v[0], v[1], v[2]};
}

} // namespace isograd
