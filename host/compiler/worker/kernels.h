#pragma once

#include "compiler/worker/session.h"

namespace isograd {

/// Compiles each of the job's entry points.
std::vector<CompiledKernel> compileKernels(Session& session);

} // namespace isograd
