#include "linking/linked_kernels.h"

#include "codegen/generate.h"
#include "codegen/stand_ins.h"
#include "linking/spirv_linker.h"

#include <memory>
#include <mutex>

namespace isograd {
namespace {

using Modules = std::map<std::string, std::string>;

class LinkedKernels {
public:
    LinkedKernels(Compiler& compiler, Modules generated, FunctionLibrary shapes)
        : compiler_(compiler), generated_(std::move(generated)), shapes_(std::move(shapes)) {}

    CompiledKernel compile(CompileRequest request) {
        request.generated.insert(generated_.begin(), generated_.end());
        CompiledKernel kernel = compiler_.compile(request);
        const std::scoped_lock lock(mutex_);
        auto linked = linked_.find(kernel.spirv);
        if (linked == linked_.end())
            linked = linked_.emplace(kernel.spirv, shapes_.linkInto(kernel.spirv)).first;
        kernel.spirv = linked->second;
        return kernel;
    }

private:
    Compiler& compiler_;
    Modules generated_;
    FunctionLibrary shapes_;
    std::mutex mutex_;
    /// An integrator's kernel is asked for twice: see `prepareIntegrator`.
    std::map<std::vector<uint32_t>, std::vector<uint32_t>> linked_;
};

} // namespace

KernelSource linkedKernels(Compiler& compiler, const Scene& scene) {
    const StandIns standIns = chooseStandIns(scene);
    if (standIns.empty())
        return wholeKernels(compiler, scene);

    Modules generated = generateModules(scene, standIns);
    const CompileRequest functions =
        withUsersCode({.module = "shape_functions",
                       .generated = {{"shape_functions", generateShapeFunctions(scene, standIns)},
                                     *generated.find("scene_features")}},
                      scene);
    std::optional<FunctionLibrary> shapes = FunctionLibrary::from(compiler.compile(functions).spirv, kStandInPrefix);
    if (!shapes)
        return wholeKernels(compiler, scene);

    generated.emplace(kStandInsModule, generateStandIns(standIns));
    const auto kernels = std::make_shared<LinkedKernels>(compiler, std::move(generated), std::move(*shapes));
    return [kernels](CompileRequest request) { return kernels->compile(std::move(request)); };
}

} // namespace isograd
