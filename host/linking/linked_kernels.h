#pragma once

#include "compiler/compiler.h"
#include "linking/linker.h"

#include <mutex>
#include <optional>

namespace isograd {

/// Makes a scene's kernels from templates, which came compiled with the program. Slang compiles only the types that a
/// user wrote. Any thread may call it.
class LinkedKernels {
public:
    /// Null if the scene needs kernels that are compiled as a whole; docs/architecture.md lists when.
    static std::unique_ptr<LinkedKernels> of(Compiler& compiler, const Scene& scene);

    /// Nothing for a kernel that has no template, as those of forward mode and of tracked tensors.
    std::optional<CompiledKernel> link(const CompileRequest& request);

private:
    /// A module of functions, which is compiled or read when it is first needed.
    struct Functions {
        std::mutex mutex;
        std::optional<spirv::Module> module;
    };

    LinkedKernels(Compiler& compiler, const Scene& scene);
    const spirv::Module& functionsOf(const Layout& type, FunctionSet set);

    Compiler& compiler_;
    std::shared_ptr<const Catalog> catalog_;
    std::vector<std::filesystem::path> userModules_;
    SceneTypes types_;
    /// For pictures, and for derivatives.
    std::array<std::map<uint32_t, uint32_t>, 2> features_;
    std::map<std::string, std::string> templateModules_;
    std::vector<std::vector<const TypeInfo*>> groups_;
    /// For each of the groups and then the scene's own types, a module of each `FunctionSet`.
    std::vector<std::array<Functions, 2>> functions_;
};

/// All that `LinkedKernels` asks of the compiler whatever the scene, the longest first.
std::vector<CompileRequest> templateRequests(const Catalog& catalog);

} // namespace isograd
