#include "linking/linked_kernels.h"

#include "base/cancellation.h"
#include "codegen/scene_features.h"

#include <array>

namespace isograd {
namespace {

/// As in slang/linking/methods.slang.
constexpr uint32_t kIsAskedForDistancesId = 15;

/// Whether all its variables are buffers that templates have too. A static variable would lose its first value.
bool hasOnlyBuffersOf(const CompiledKernel& kernel, const spirv::IndexedModule& own) {
    return std::ranges::all_of(own.preamble(), [&](const spirv::Operation& each) {
        return each.opcode() != spv::OpVariable || own.nameOf(each.result) == "unknown_" ||
               std::ranges::count(kernel.parameters, own.nameOf(each.result), &KernelParameter::name) > 0;
    });
}

} // namespace

LinkedKernels::LinkedKernels(Compiler& compiler, std::shared_ptr<TemplateStore> store, const Scene& scene)
    : compiler_(compiler), store_(std::move(store)), catalog_(scene.catalog), userModules_(scene.modules),
      types_(scene), features_{{"", featureValues(scene, false)},
                               {generateSceneFeatures(scene, true), featureValues(scene, true)}} {}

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
    if (const LinkInput* shared = store_->functionsOf(type.structName, set))
        return shared->module;
    const auto compile = [&] {
        CompileRequest own = functionsRequest("own_functions", generateOwnFunctions(*catalog_, types_, set));
        own.userModules = userModules_;
        return compiler_.compile(own);
    };
    return ownFunctions_.at(static_cast<size_t>(set)).get(compile).module;
}

std::optional<CompiledKernel> LinkedKernels::link(const CompileRequest& request) {
    const auto brought = request.generated.find("scene_features");
    const auto features = features_.find(brought != request.generated.end() ? brought->second : "");
    if (!types_.canBeLinked() || features == features_.end() || request.generated.contains("device_features"))
        return std::nullopt;
    const std::array key = {request.module, request.entryPoint, features->first};
    if (const std::scoped_lock lock(linkedMutex_); linked_.contains(key))
        return linked_.at(key);
    const LinkInput* const found = store_->templateFor(request);
    if (found == nullptr)
        return std::nullopt;
    if (!types_.own().empty() &&
        !hasOnlyBuffersOf(found->kernel, functionsOf(*types_.own().front(), FunctionSet::Values)))
        return std::nullopt;
    std::map<uint32_t, uint32_t> constants = features->second;
    constants[kIsAskedForDistancesId] = request.module == "kernels.distances" ? 1 : 0;
    std::optional<CompiledKernel> linked =
        isograd::link(*found, types_, constants, std::bind_front(&LinkedKernels::functionsOf, this));
    if (const std::scoped_lock lock(linkedMutex_); linked)
        linked_.emplace(key, *linked);
    return linked;
}

} // namespace isograd
