#include "linking/linked_kernels.h"

#include "base/cancellation.h"
#include "codegen/scene_features.h"

#include <array>

namespace isograd {
namespace {

/// A module and an entry point.
using KernelName = std::pair<std::string_view, std::string_view>;

/// The longest to compile come first.
constexpr std::array<KernelName, 25> kTemplates = {{{"kernels.reverse", "main"},
                                                    {"kernels.reverse", "shading"},
                                                    {"kernels.record", ""},
                                                    {"kernels.edges", "evaluateEdges"},
                                                    {"kernels.edges", "silhouettes"},
                                                    {"kernels.edges", "creases"},
                                                    {"kernels.path", ""},
                                                    {"kernels.wavefront", "shade"},
                                                    {"kernels.wavefront", "marchQueued"},
                                                    {"kernels.wavefront", "gather"},
                                                    {"kernels.preview", ""},
                                                    {"kernels.denoiser_features", ""},
                                                    {"kernels.photons", "markView"},
                                                    {"kernels.photons", "shoot"},
                                                    {"kernels.gbuffer", ""},
                                                    {"kernels.bounds", ""},
                                                    {"kernels.distances", "findDistances"},
                                                    {"kernels.distances", "findGradients"},
                                                    {"kernels.distances", "backpropagate"},
                                                    {"kernels.part_distances", ""},
                                                    {"kernels.mesh", "findDistances"},
                                                    {"kernels.mesh", "findSamples"},
                                                    {"kernels.mesh", "findColors"},
                                                    {"kernels.view_probes", "slice"},
                                                    {"kernels.view_probes", "underside"}}};

/// As in slang/linking/methods.slang.
constexpr uint32_t kIsAskedForDistancesId = 15;

CompileRequest requestFor(const std::string& module, std::string text) {
    return {.module = module, .generated = {{module, std::move(text)}}, .isForLinking = true};
}

CompileRequest templateRequest(KernelName name, const std::map<std::string, std::string>& generated) {
    return {.module = std::string(name.first),
            .entryPoint = std::string(name.second),
            .generated = generated,
            .isForLinking = true};
}

CompileRequest libraryRequest(const Catalog& catalog, const std::vector<const TypeInfo*>& group, FunctionSet set) {
    return requestFor("library_functions", generateLibraryFunctions(catalog, group, set));
}

/// Whether all its variables are buffers that templates have too. A static variable would lose its first value.
bool hasOnlyBuffersOf(const CompiledKernel& kernel, const spirv::IndexedModule& own) {
    return std::ranges::all_of(own.preamble(), [&](const spirv::Operation& each) {
        return each.opcode() != spv::OpVariable || own.nameOf(each.result) == "unknown_" ||
               std::ranges::count(kernel.parameters, own.nameOf(each.result), &KernelParameter::name) > 0;
    });
}

} // namespace

LinkedKernels::LinkedKernels(Compiler& compiler, const Scene& scene)
    : compiler_(compiler), catalog_(scene.catalog), userModules_(scene.modules),
      types_(scene), features_{{"", featureValues(scene, false)},
                               {generateSceneFeatures(scene, true), featureValues(scene, true)}},
      templateModules_(generateTemplateModules(*catalog_)), groups_(libraryGroups(*catalog_)),
      functions_(groups_.size() + 1) {}

void LinkedKernels::expectDerivatives() {
    if (!types_.canBeLinked() || types_.own().empty())
        return;
    // Whoever asks for them later meets any error again.
    expected_ = std::async(std::launch::async, [this, token = cancellationToken()] {
        const CancellationScope scope(token);
        functionsOf(*types_.own().front(), FunctionSet::Derivatives);
    });
}

const spirv::IndexedModule& LinkedKernels::functionsOf(const Layout& type, FunctionSet set) {
    const auto group = std::ranges::find_if(groups_, [&](const std::vector<const TypeInfo*>& each) {
        return std::ranges::count(each, type.structName, &TypeInfo::slangName) > 0;
    });
    Functions& functions = functions_.at(group - groups_.begin()).at(static_cast<size_t>(set));
    const std::scoped_lock lock(functions.mutex);
    if (functions.module)
        return *functions.module;
    if (group != groups_.end())
        return functions.module.emplace(compiler_.compile(libraryRequest(*catalog_, *group, set)).spirv);
    CompileRequest own = requestFor("own_functions", generateOwnFunctions(*catalog_, types_, set));
    own.userModules = userModules_;
    return functions.module.emplace(compiler_.compile(own).spirv);
}

std::optional<CompiledKernel> LinkedKernels::link(const CompileRequest& request) {
    const KernelName name(request.module, request.entryPoint);
    const auto brought = request.generated.find("scene_features");
    const auto features = features_.find(brought != request.generated.end() ? brought->second : "");
    if (!types_.canBeLinked() || features == features_.end() || std::ranges::count(kTemplates, name) == 0 ||
        request.generated.contains("device_features"))
        return std::nullopt;
    const std::array key = {request.module, request.entryPoint, features->first};
    if (const std::scoped_lock lock(linkedMutex_); linked_.contains(key))
        return linked_.at(key);
    const CompiledKernel kernel = compiler_.compile(templateRequest(name, templateModules_));
    if (!types_.own().empty() && !hasOnlyBuffersOf(kernel, functionsOf(*types_.own().front(), FunctionSet::Values)))
        return std::nullopt;
    std::map<uint32_t, uint32_t> constants = features->second;
    constants[kIsAskedForDistancesId] = request.module == "kernels.distances" ? 1 : 0;
    std::optional<CompiledKernel> linked =
        isograd::link(kernel, types_, constants, std::bind_front(&LinkedKernels::functionsOf, this));
    if (const std::scoped_lock lock(linkedMutex_); linked)
        linked_.emplace(key, *linked);
    return linked;
}

std::vector<CompileRequest> templateRequests(const Catalog& catalog) {
    std::vector<CompileRequest> requests;
    const std::map<std::string, std::string> modules = generateTemplateModules(catalog);
    requests.reserve(kTemplates.size());
    for (const KernelName& name : kTemplates)
        requests.push_back(templateRequest(name, modules));
    for (const std::vector<const TypeInfo*>& group : libraryGroups(catalog))
        for (const FunctionSet set : {FunctionSet::Values, FunctionSet::Derivatives})
            requests.push_back(libraryRequest(catalog, group, set));
    return requests;
}

} // namespace isograd
