#pragma once

#include "compiler/compiled_kernel.h"
#include "compiler/worker/owned.h"

namespace isograd {

/// What a linked program with one entry point needs from the host. Throws InputError, naming `file`, if it uses
/// something that the host cannot bind.
std::vector<KernelParameter> kernelParameters(slang::ProgramLayout& program, const std::vector<uint32_t>& spirv,
                                              const std::string& file);

} // namespace isograd
