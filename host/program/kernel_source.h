#pragma once

#include "program/context.h"
#include "scene/scene.h"

#include <functional>

namespace isograd {

/// The request with the scene's modules.
CompileRequest withUsersCode(CompileRequest request, const Scene& scene);

/// Compiles a request together with the code of one scene's types. Any thread may call it.
using KernelSource = std::function<CompiledKernel(CompileRequest)>;

/// Gives Slang the user's modules and the generated ones with each request.
KernelSource wholeKernels(Compiler& compiler, const Scene& scene);

/// Links those kernels that have templates, if the scene allows it, and compiles the rest as a whole.
KernelSource sceneKernels(Context& context, const Scene& scene, bool expectsDerivatives = false);

} // namespace isograd
