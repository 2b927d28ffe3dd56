#pragma once

#include "diff/gradient_rows.h"
#include "program/program.h"

#include <glm/vec4.hpp>

namespace isograd {

/// The least field of some of a scene's objects at points in the world, and its derivatives. Every point costs an
/// evaluation of every object. Objects are given by their indices.
class DistanceQuery {
public:
    explicit DistanceQuery(Program& program);

    /// For each point its gradient, or zeros, and in w its distance.
    std::vector<glm::vec4> evaluate(std::span<const size_t> objects, std::span<const glm::vec4> points,
                                    bool withGradients);

    /// Reverse mode: the gradient of the sum of the distances, each times its point's w.
    std::vector<double> reverse(std::span<const size_t> objects, std::span<const glm::vec4> points,
                                const std::vector<Parameter>& parameters, const std::vector<TrackedTensor>& tensors);
    /// The gradient of each point's distance, times its w. That by parameter j is at j * points.size() + i.
    std::vector<float> jacobian(std::span<const size_t> objects, std::span<const glm::vec4> points,
                                const std::vector<Parameter>& parameters);

private:
    /// An entry point of kernels.distances, with the objects bound.
    Kernel& kernelFor(const std::string& entryPoint, std::span<const size_t> objects);
    Kernel& reverseKernel(std::span<const size_t> objects, const std::vector<int32_t>& slots);
    /// Leaves a row of `results_` for each point.
    void backpropagate(Kernel& kernel, std::span<const glm::vec4> points, size_t parameters);
    void run(Kernel& kernel, std::span<const glm::vec4> points);
    void reserve(Buffer& buffer, size_t bytes);

    Program& program_;
    Device& device_;
    std::map<std::string, Kernel> kernels_;
    std::optional<RowSummer> summer_;
    Buffer objects_;
    Buffer points_;
    Buffer slots_;
    Buffer results_;
};

} // namespace isograd
