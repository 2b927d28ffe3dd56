#pragma once

#include "linking/template_store.h"

#include <future>
#include <mutex>
#include <optional>

namespace isograd {

/// Makes a scene's kernels from templates, which came compiled with the program. Slang compiles only the types that a
/// user wrote. Any thread may call it.
class LinkedKernels {
public:
    LinkedKernels(Compiler& compiler, std::shared_ptr<TemplateStore> store, const Scene& scene);

    /// Starts to compile the derivatives of the user's types, so that the two sets of functions are ready together.
    void expectDerivatives();

    /// Nothing if the kernel must be compiled as a whole; docs/architecture.md lists when.
    std::optional<CompiledKernel> link(const CompileRequest& request);

private:
    const spirv::IndexedModule& functionsOf(const Layout& type, FunctionSet set);

    Compiler& compiler_;
    std::shared_ptr<TemplateStore> store_;
    std::shared_ptr<const Catalog> catalog_;
    std::vector<std::filesystem::path> userModules_;
    SceneTypes types_;
    /// The values of each text of `scene_features` that a request may bring; the empty one is for pictures.
    std::map<std::string, std::map<uint32_t, uint32_t>> features_;
    /// A module of each `FunctionSet`.
    std::array<LazyModule, 2> ownFunctions_;
    /// By module, entry point and features. An integrator's kernel is asked for twice: see `PreparedIntegrator`.
    std::map<std::array<std::string, 3>, CompiledKernel> linked_;
    std::mutex linkedMutex_;
    std::future<void> expected_;
};

} // namespace isograd
