#include "program/kernel_source.h"

#include "program/generate.h"

namespace isograd {

KernelSource wholeKernels(Compiler& compiler, const Scene& scene) {
    return [&compiler, modules = scene.modules, anchors = scene.catalog->anchors,
            generated = generateModules(scene)](CompileRequest request) {
        request.userModules = modules;
        request.anchors = anchors;
        request.generated.insert(generated.begin(), generated.end());
        return compiler.compile(request);
    };
}

} // namespace isograd
