#pragma once

#include "codegen/templates.h"
#include "compiler/compiled_kernel.h"
#include "linking/spirv_module.h"

#include <functional>
#include <optional>

namespace isograd {

/// A template, or a module of functions.
struct LinkInput {
    explicit LinkInput(CompiledKernel compiled) : kernel(std::move(compiled)), module(kernel.spirv) {}

    CompiledKernel kernel;
    spirv::IndexedModule module;
};

/// Gives the module that holds a set of a type's functions.
using FunctionFinder = std::function<const spirv::IndexedModule&(const Layout&, FunctionSet)>;

/// Fills the holes of a kernel's template for one scene. slang/linking/holes.slang tells what they are. `features` is
/// what `featureValues` gives. It gives nothing if Slang has compiled a user's type so that a hole cannot be told.
std::optional<CompiledKernel> link(const LinkInput& input, const SceneTypes& types,
                                   const std::map<uint32_t, uint32_t>& features, const FunctionFinder& functionsOf);

} // namespace isograd
