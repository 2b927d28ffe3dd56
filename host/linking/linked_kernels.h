#pragma once

#include "program/kernel_source.h"

namespace isograd {

/// Kernels for a scene whose shapes are being written. Slang compiles a kernel as a whole, which takes seconds however
/// small the edit. So these are compiled with stand-ins for the user's shapes, and stay in the cache; only the shapes'
/// own functions are compiled again, here, and linked in as SPIR-V. The pictures are the same, to rounding.
///
/// They have no derivatives by a shape's numbers, so they serve rendering and not fitting. A scene that cannot be split
/// in this way gets `wholeKernels`.
KernelSource linkedKernels(Compiler& compiler, const Scene& scene);

} // namespace isograd
