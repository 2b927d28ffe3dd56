#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

namespace isograd {

/// Assimp takes the counts in a PLY file on trust: it makes up what is missing, or never returns. So this goes through
/// the file first, and throws an InputError unless all is there. It leaves the header with plain line ends.
/// Returns the texture coordinates that faces list for their corners, which Assimp would mix up at seams.
std::vector<glm::vec2> vetPly(std::string& bytes);

} // namespace isograd
