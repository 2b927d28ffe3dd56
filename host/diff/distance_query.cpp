#include "diff/distance_query.h"

#include "base/cancellation.h"

#include <algorithm>
#include <cassert>

namespace isograd {
namespace {

constexpr size_t kMostPoints = size_t{1} << 18;
/// Any device can bind this many.
constexpr size_t kMostFloats = size_t{1} << 25;

} // namespace

DistanceQuery::DistanceQuery(Program& program) : program_(program), device_(program.context().device()) {
    program.requireSolids();
}

void DistanceQuery::reserve(Buffer& buffer, size_t bytes) {
    if (!buffer || buffer.size() < bytes)
        buffer = Buffer(device_, bytes, "the distances");
}

Kernel& DistanceQuery::kernelFor(const std::string& entryPoint, std::span<const size_t> objects) {
    if (!kernels_.contains(entryPoint))
        kernels_.emplace(entryPoint,
                         derivativeKernel(program_, "kernels.distances", entryPoint,
                                          entryPoint == "backpropagate" && !program_.scene().tensors.empty()));
    const std::vector<int32_t> indices(objects.begin(), objects.end());
    reserve(objects_, indices.size() * sizeof(int32_t));
    objects_.upload(indices);
    return kernels_.at(entryPoint)
        .bind("chosenObjects", objects_)
        .set("query.objectCount", static_cast<uint32_t>(indices.size()));
}

void DistanceQuery::run(Kernel& kernel, std::span<const glm::vec4> points) {
    throwIfCancelled();
    reserve(points_, points.size_bytes());
    points_.upload(points);
    const auto count = static_cast<uint32_t>(points.size());
    kernel.bind("points", points_).set("query.pointCount", count).run(count);
}

std::vector<glm::vec4> DistanceQuery::evaluate(std::span<const size_t> objects, std::span<const glm::vec4> points,
                                               bool withGradients) {
    Kernel& kernel = kernelFor(withGradients ? "findGradients" : "findDistances", objects);
    std::vector<glm::vec4> samples(points.size());
    for (size_t first = 0; first < points.size(); first += kMostPoints) {
        const auto batch = points.subspan(first, std::min(kMostPoints, points.size() - first));
        reserve(results_, batch.size_bytes());
        run(kernel.bind("samples", results_), batch);
        results_.downloadBytes(std::as_writable_bytes(std::span(samples).subspan(first, batch.size())));
    }
    return samples;
}

std::vector<double> DistanceQuery::reverse(std::span<const size_t> objects, std::span<const glm::vec4> points,
                                           const std::vector<Parameter>& parameters,
                                           const std::vector<TrackedTensor>& tensors) {
    std::vector<double> gradient(parameters.size());
    if (parameters.empty() && tensors.empty())
        return gradient;
    for (const TrackedTensor& tensor : tensors)
        program_.tensors().derivatives(tensor.index).fill();
    Kernel& kernel = reverseKernel(objects, slotsOf(program_.scene(), parameters, tensors));
    if (!summer_)
        summer_.emplace(program_.context());

    const size_t most = std::clamp<size_t>(kMostFloats / (parameters.size() + 1), 1, kMostPoints);
    for (size_t first = 0; first < points.size(); first += most) {
        const auto batch = points.subspan(first, std::min(most, points.size() - first));
        backpropagate(kernel, batch, parameters.size());
        summer_->addTo(gradient, results_, static_cast<uint32_t>(batch.size()));
    }
    return gradient;
}

std::vector<float> DistanceQuery::jacobian(std::span<const size_t> objects, std::span<const glm::vec4> points,
                                           const std::vector<Parameter>& parameters) {
    assert(points.size() * parameters.size() <= kMostFloats);
    backpropagate(reverseKernel(objects, slotsOf(program_.scene(), parameters, {})), points, parameters.size());
    return results_.download<float>(points.size() * parameters.size());
}

Kernel& DistanceQuery::reverseKernel(std::span<const size_t> objects, const std::vector<int32_t>& slots) {
    reserve(slots_, slots.size() * sizeof(int32_t));
    slots_.upload(slots);
    return kernelFor("backpropagate", objects).bind("slots", slots_);
}

void DistanceQuery::backpropagate(Kernel& kernel, std::span<const glm::vec4> points, size_t parameters) {
    reserve(results_, points.size() * parameters * sizeof(float));
    results_.fill();
    run(kernel.bind("gradientRows", results_), points);
}

} // namespace isograd
