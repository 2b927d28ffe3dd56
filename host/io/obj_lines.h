#pragma once

#include <string>

namespace isograd {

/// Assimp passes over a line that it cannot read, after which faces name the wrong vertices. So this throws an
/// InputError for a vertex or a face that lacks a part. It leaves only vertices and faces, one on each line.
void vetObj(std::string& text);

} // namespace isograd
