#pragma once

// Functions that are put together from a shader's own statements, for isograd to call.
//
// A field may read globals that `mainImage` sets, and take further arguments. So each of these first runs the shader
// for one pixel, as far as its call of the field. On the way it takes each branch that leads there, and leaves out each
// jump that leads away. Slicing then drops what is not needed, which for most shaders is all of that.

#include "glsl/find_field.h"

namespace isograd::glsl {

/// The value that an entry takes for each global, in place of what the shader starts it with. They are its last
/// parameters.
using Given = std::map<Id, Id>;

/// The constant that `main` first puts into a global. 0 if it is no constant, and zeros if there is none.
Id initialValueOf(Module& module, Id global);

/// Takes a point, and returns the distance and the material's number. If the shader never calls the field, its further
/// arguments are those of `given`.
Id addFieldEntry(Module& module, const Candidate& field, const Given& given);

/// Returns the first two points at which a marched field is called, if it were 0.5 at the first.
Id addRayEntry(Module& module, const Candidate& field, const Given& given);

/// Runs the whole shader, and returns its colour.
Id addPictureEntry(Module& module, const Given& given);

} // namespace isograd::glsl
