#include "mesh/scene_field.h"

#include "base/cancellation.h"
#include "program/bvh.h"

#include <glm/vec4.hpp>

namespace isograd {

SceneField::SceneField(const Program& program)
    : program_(program), distanceKernel_(program.kernel("kernels.mesh", "findDistances")),
      sampleKernel_(program.kernel("kernels.mesh", "findSamples")),
      points_(program.context().device(), kFieldBatch * sizeof(glm::vec4), "the mesh's points"),
      answers_(program.context().device(), kFieldBatch * sizeof(FieldSample), "the mesh's samples") {
    distanceKernel_.bind("points", points_).bind("distances", answers_);
    sampleKernel_.bind("points", points_).bind("samples", answers_);
}

void SceneField::choose(std::span<const std::size_t> objects, float reach) {
    std::vector<Aabb> boxes(program_.objects().size());
    for (const std::size_t object : objects)
        boxes[object] = program_.objects()[object].worldBox;
    std::vector<BvhNode> nodes = buildBvh(boxes);
    nodes.resize(nodes.size() / kOctants); // A point has no direction, so one order will do.
    nodes_ = Buffer::from(program_.context().device(), nodes, "the objects' hierarchy");
    reach_ = reach;
}

template <typename Answer>
std::vector<Answer> SceneField::evaluate(Kernel& kernel, std::span<const glm::vec3> points) {
    kernel.bind("chosenNodes", nodes_).set("query.reach", reach_);
    std::vector<Answer> answers(points.size());
    forEachBatch(points.size(), kFieldBatch, [&](std::size_t first, std::size_t count) {
        throwIfCancelled();
        std::vector<glm::vec4> padded(count);
        for (std::size_t i = 0; i < count; ++i)
            padded[i] = {points[first + i], 0};
        points_.upload(padded);
        kernel.set("query.pointCount", static_cast<std::uint32_t>(count)).run(static_cast<std::uint32_t>(count));
        answers_.downloadBytes(std::as_writable_bytes(std::span(answers).subspan(first, count)));
    });
    return answers;
}

std::vector<float> SceneField::distances(std::span<const glm::vec3> points) {
    return evaluate<float>(distanceKernel_, points);
}

std::vector<FieldSample> SceneField::samples(std::span<const glm::vec3> points) {
    return evaluate<FieldSample>(sampleKernel_, points);
}

std::vector<glm::vec3> SceneField::colors(std::span<const glm::vec3> points) {
    if (!colorKernel_)
        colorKernel_.emplace(program_.kernel("kernels.mesh", "findColors"))
            .bind("points", points_)
            .bind("samples", answers_);
    const std::vector<glm::vec4> padded = evaluate<glm::vec4>(*colorKernel_, points);
    return {padded.begin(), padded.end()};
}

} // namespace isograd
