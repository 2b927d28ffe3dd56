#include "check/probe.h"

#include "codegen/generate.h"
#include "program/kernel_source.h"
#include "program/texels.h"

#include <algorithm>

namespace isograd {

namespace {

/// Few enough for a slow shape to end before a GPU's watchdog does.
constexpr size_t kBatch = 1 << 16;

enum Entry { kDistances, kDerivatives, kClaims };

} // namespace

ShapeProbe::ShapeProbe(Context& context, const Scene& scene)
    : tensors_(context, scene), words_(Buffer::from(context.device(), scene.parameters)),
      queries_(context.device(), kBatch * sizeof(RayProbe)), results_(context.device(), kBatch * sizeof(Claims)) {
    const CompileRequest request =
        withUsersCode({.module = "kernels.check", .generated = {{"scene_types", generateSceneTypes(scene)}}}, scene);
    for (CompiledKernel& compiled : context.compiler().compile(request, {"distances", "derivatives", "claims"}))
        tensors_.bind(kernels_.emplace_back(context, std::move(compiled)).bind("words", words_));
    tensors_.meshes().requireSolids(scene);
    if (std::ranges::none_of(kernels_, Texels::areReadBy))
        return;
    const Texels texels(context.device(), scene.images, scene.tensors);
    for (Kernel& kernel : kernels_)
        texels.bind(kernel);
}

void ShapeProbe::select(const Scene& scene, const Record& shape) {
    words_.upload(scene.parameters);
    tensors_.refresh(scene);
    for (Kernel& kernel : kernels_)
        kernel.set("type", shape.type).set("quad", shape.quad);
}

template <typename Result, typename Query>
std::vector<Result> ShapeProbe::run(Kernel& kernel, const char* input, const char* output,
                                    const std::vector<Query>& queries) {
    std::vector<Result> results(queries.size());
    kernel.bind(input, queries_).bind(output, results_);
    for (size_t first = 0; first < queries.size(); first += kBatch) {
        const auto count = static_cast<uint32_t>(std::min(kBatch, queries.size() - first));
        queries_.upload(std::span(queries).subspan(first, count));
        kernel.set("count", count).run(count);
        results_.downloadBytes(std::as_writable_bytes(std::span(results).subspan(first, count)));
    }
    return results;
}

std::vector<float> ShapeProbe::distances(const std::vector<Probe>& probes) {
    return run<float>(kernels_[kDistances], "probes", "distanceResults", probes);
}

std::vector<float> ShapeProbe::distancesAt(const std::vector<glm::vec3>& points) {
    std::vector<Probe> probes(points.size());
    std::ranges::transform(points, probes.begin(), [](glm::vec3 p) { return Probe{p}; });
    return distances(probes);
}

std::vector<Derivatives> ShapeProbe::derivatives(const std::vector<Probe>& probes) {
    return run<Derivatives>(kernels_[kDerivatives], "probes", "derivativeResults", probes);
}

std::vector<Claims> ShapeProbe::claims(const std::vector<RayProbe>& rays) {
    return run<Claims>(kernels_[kClaims], "rays", "claimResults", rays);
}

} // namespace isograd
