#include "linking/template_store.h"

#include <array>

namespace isograd {
namespace {

/// A module and an entry point.
using KernelName = std::pair<std::string_view, std::string_view>;

/// The longest to compile come first.
constexpr std::array<KernelName, 29> kTemplates = {{{"kernels.reverse", "main"},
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
                                                    {"kernels.preview_stages", "bounce"},
                                                    {"kernels.preview_stages", "findHits"},
                                                    {"kernels.preview_stages", "takeGradients"},
                                                    {"kernels.preview_stages", "addLight"},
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

CompileRequest templateRequest(KernelName name, const std::map<std::string, std::string>& generated) {
    return {.module = std::string(name.first),
            .entryPoint = std::string(name.second),
            .generated = generated,
            .isForLinking = true};
}

CompileRequest libraryRequest(const Catalog& catalog, const std::vector<const TypeInfo*>& group, FunctionSet set) {
    return functionsRequest("library_functions", generateLibraryFunctions(catalog, group, set));
}

} // namespace

const LinkInput& LazyModule::get(const std::function<CompiledKernel()>& compile) {
    const std::scoped_lock lock(mutex_);
    return made_ ? *made_ : made_.emplace(compile());
}

TemplateStore::TemplateStore(Compiler& compiler, std::shared_ptr<const Catalog> catalog)
    : compiler_(compiler), catalog_(std::move(catalog)), templateModules_(generateTemplateModules(*catalog_)),
      groups_(libraryGroups(*catalog_)), templates_(kTemplates.size()), functions_(groups_.size()) {}

const LinkInput* TemplateStore::templateFor(const CompileRequest& request) {
    const auto* const name = std::ranges::find(kTemplates, KernelName(request.module, request.entryPoint));
    if (name == kTemplates.end())
        return nullptr;
    return &templates_.at(name - kTemplates.begin()).get([&] {
        return compiler_.compile(templateRequest(*name, templateModules_));
    });
}

const LinkInput* TemplateStore::functionsOf(const std::string& structName, FunctionSet set) {
    const auto group = std::ranges::find_if(groups_, [&](const std::vector<const TypeInfo*>& each) {
        return std::ranges::count(each, structName, &TypeInfo::slangName) > 0;
    });
    if (group == groups_.end())
        return nullptr;
    return &functions_.at(group - groups_.begin()).at(static_cast<size_t>(set)).get([&] {
        return compiler_.compile(libraryRequest(*catalog_, *group, set));
    });
}

CompileRequest functionsRequest(const std::string& module, std::string text) {
    return {.module = module, .generated = {{module, std::move(text)}}, .isForLinking = true};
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
