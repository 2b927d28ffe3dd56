#pragma once

#include <glm/vec3.hpp>

#include <string>
#include <vector>

namespace isograd::test {

/// A distance worked out by hand. A profile is measured in the plane z = 0.
struct KnownDistance {
    std::string type;
    /// The fields, in TOML.
    std::string fields;
    glm::vec3 p;
    float distance;
};

const std::vector<KnownDistance>& knownDistances();

} // namespace isograd::test
