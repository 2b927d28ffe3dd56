#include "linking/linked_kernels.h"

#include <array>

namespace isograd {
namespace {

/// A module and an entry point.
using KernelName = std::pair<std::string_view, std::string_view>;

/// The kernels that take no derivative by a scene's numbers.
constexpr std::array<KernelName, 13> kTemplates = {{{"kernels.path", ""},
                                                    {"kernels.preview", ""},
                                                    {"kernels.denoiser_features", ""},
                                                    {"kernels.photons", "markView"},
                                                    {"kernels.photons", "shoot"},
                                                    {"kernels.gbuffer", ""},
                                                    {"kernels.bounds", ""},
                                                    {"kernels.part_distances", ""},
                                                    {"kernels.mesh", "findDistances"},
                                                    {"kernels.mesh", "findSamples"},
                                                    {"kernels.mesh", "findColors"},
                                                    {"kernels.view_probes", "slice"},
                                                    {"kernels.view_probes", "underside"}}};

CompileRequest requestFor(const std::string& module, std::string text) {
    return {.module = module, .generated = {{module, std::move(text)}}, .isForLinking = true};
}

CompileRequest templateRequest(KernelName name, const std::map<std::string, std::string>& generated) {
    return {.module = std::string(name.first),
            .entryPoint = std::string(name.second),
            .generated = generated,
            .isForLinking = true};
}

CompileRequest libraryRequest(const Catalog& catalog) {
    return requestFor("library_functions", generateLibraryFunctions(catalog));
}

/// Whether all its variables are buffers that the library has too. A static variable would lose its first value.
bool hasOnlyBuffersOf(const CompiledKernel& library, const spirv::Module& own) {
    return std::ranges::all_of(own.preamble(), [&](const spirv::Operation& each) {
        return each.opcode() != spv::OpVariable ||
               std::ranges::count(library.parameters, own.nameOf(each.result), &KernelParameter::name) > 0;
    });
}

} // namespace

LinkedKernels::LinkedKernels(Compiler& compiler, const Scene& scene, SceneTypes types, const CompiledKernel& library)
    : compiler_(compiler), types_(std::move(types)), templateModules_(generateTemplateModules(*scene.catalog)),
      library_(library.spirv) {}

std::unique_ptr<LinkedKernels> LinkedKernels::of(Compiler& compiler, const Scene& scene) {
    SceneTypes types(scene);
    if (!types.canBeLinked())
        return nullptr;
    const CompiledKernel library = compiler.compile(libraryRequest(*scene.catalog));
    std::unique_ptr<LinkedKernels> kernels(new LinkedKernels(compiler, scene, std::move(types), library));
    if (kernels->types_.own().empty())
        return kernels;
    CompileRequest own = requestFor("own_functions", generateOwnFunctions(*scene.catalog, kernels->types_));
    own.userModules = scene.modules;
    return hasOnlyBuffersOf(library, kernels->own_.emplace(compiler.compile(own).spirv)) ? std::move(kernels) : nullptr;
}

std::optional<CompiledKernel> LinkedKernels::link(const CompileRequest& request) const {
    const KernelName name(request.module, request.entryPoint);
    if (std::ranges::count(kTemplates, name) == 0)
        return std::nullopt;
    const CompiledKernel kernel = compiler_.compile(templateRequest(name, templateModules_));
    return isograd::link(kernel, {library_, own_ ? &*own_ : nullptr}, types_);
}

std::vector<CompileRequest> templateRequests(const Catalog& catalog) {
    std::vector<CompileRequest> requests = {libraryRequest(catalog)};
    const std::map<std::string, std::string> modules = generateTemplateModules(catalog);
    for (const KernelName& name : kTemplates)
        requests.push_back(templateRequest(name, modules));
    return requests;
}

} // namespace isograd
