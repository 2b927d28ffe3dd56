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

KernelSource sceneKernels(Context& context, const Scene& scene, bool expectsDerivatives) {
    const auto linked = std::make_shared<LinkedKernels>(context.compiler(), context.templates(scene.catalog), scene);
    if (expectsDerivatives)
        linked->expectDerivatives();
    return [linked, whole = wholeKernels(context.compiler(), scene)](CompileRequest request) {
        const bool isOwn = request.module.starts_with("kernels.");
        std::optional<CompiledKernel> found = linked->link(request);
        CompiledKernel kernel = found ? std::move(*found) : whole(std::move(request));
        kernel.staysInBounds = isOwn;
        return kernel;
    };
}

} // namespace isograd
