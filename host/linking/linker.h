#pragma once

#include "codegen/templates.h"
#include "compiler/compiled_kernel.h"
#include "linking/spirv_module.h"

namespace isograd {

/// The compiled functions of types: those of `generateLibraryFunctions` and of `generateOwnFunctions`.
struct TypeFunctions {
    const spirv::Module& library;
    /// Null if the scene needs none.
    const spirv::Module* own = nullptr;
};

/// Fills the holes of a kernel's template for one scene. slang/linking/holes.slang tells what they are.
CompiledKernel link(const CompiledKernel& kernel, const TypeFunctions& functions, const SceneTypes& types);

} // namespace isograd
