#pragma once

#include "compiler/compiler.h"
#include "linking/linker.h"

#include <optional>

namespace isograd {

/// Makes a scene's kernels from templates, which came compiled with the program. Slang compiles only the types that a
/// user wrote. Any thread may call it.
class LinkedKernels {
public:
    /// Null if the scene needs kernels that are compiled as a whole; docs/architecture.md lists when.
    static std::unique_ptr<LinkedKernels> of(Compiler& compiler, const Scene& scene);

    /// Nothing for a kernel that has no template, as those of derivatives.
    std::optional<CompiledKernel> link(const CompileRequest& request) const;

private:
    LinkedKernels(Compiler& compiler, const Scene& scene, SceneTypes types, const CompiledKernel& library);

    Compiler& compiler_;
    SceneTypes types_;
    std::map<std::string, std::string> templateModules_;
    spirv::Module library_;
    std::optional<spirv::Module> own_;
};

/// All that `LinkedKernels` asks of the compiler whatever the scene, the longest first.
std::vector<CompileRequest> templateRequests(const Catalog& catalog);

} // namespace isograd
