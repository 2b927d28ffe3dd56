#include "program/kernel_source.h"

#include "codegen/generate.h"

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

} // namespace isograd
