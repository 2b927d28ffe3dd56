#include "program/kernel_source.h"

#include "codegen/generate.h"
#include "linking/linked_kernels.h"

namespace isograd {

CompileRequest withUsersCode(CompileRequest request, const Scene& scene) {
    request.userModules = scene.modules;
    return request;
}

KernelSource wholeKernels(Compiler& compiler, const Scene& scene) {
    return [&compiler, common = withUsersCode({.generated = generateModules(scene)}, scene)](CompileRequest request) {
        request.userModules = common.userModules;
        request.generated.insert(common.generated.begin(), common.generated.end());
        return compiler.compile(request);
    };
}

KernelSource sceneKernels(Compiler& compiler, const Scene& scene, bool expectsDerivatives) {
    const auto linked = std::make_shared<LinkedKernels>(compiler, scene);
    if (expectsDerivatives)
        linked->expectDerivatives();
    return [linked, whole = wholeKernels(compiler, scene)](CompileRequest request) {
        std::optional<CompiledKernel> kernel = linked->link(request);
        return kernel ? std::move(*kernel) : whole(std::move(request));
    };
}

} // namespace isograd
