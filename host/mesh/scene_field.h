#pragma once

#include "mesh/distance_field.h"
#include "program/program.h"

namespace isograd {

/// The union of some of a scene's objects, in world space, evaluated on the device. Gradients come from autodiff.
class SceneField final : public DistanceField {
public:
    explicit SceneField(const Program& program);

    /// Chooses objects by their indices. Farther than `reach` from an object's box, its field is not evaluated and the
    /// distance to the box stands in, so a scene of many objects costs little more than one.
    void choose(std::span<const std::size_t> objects, float reach);

    std::vector<float> distances(std::span<const glm::vec3> points) override;
    std::vector<FieldSample> samples(std::span<const glm::vec3> points) override;
    /// Those of the materials at points of the surface.
    std::vector<glm::vec3> colors(std::span<const glm::vec3> points);

private:
    template <typename Answer>
    std::vector<Answer> evaluate(Kernel& kernel, std::span<const glm::vec3> points);

    const Program& program_;
    Kernel distanceKernel_;
    Kernel sampleKernel_;
    std::optional<Kernel> colorKernel_;
    Buffer nodes_;
    float reach_ = 0;
    Buffer points_;
    Buffer answers_;
};

} // namespace isograd
