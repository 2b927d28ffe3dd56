#pragma once

#include "diff/gradient_rows.h"
#include "program/program.h"

#include <glm/vec4.hpp>

namespace isograd {

/// The least field of some of a scene's objects at points in the world, and its derivatives. Every point costs an
/// evaluation of every object. Objects are given by their indices.
class DistanceQuery {
public:
    explicit DistanceQuery(Program& program) : program_(program), device_(program.context().device()) {}

    /// For each point its gradient, or zeros, and in w its distance.
    std::vector<glm::vec4> evaluate(std::span<const size_t> objects, std::span<const glm::vec4> points,
                                    bool withGradients);

    /// Reverse mode: the gradient of the sum of the distances, each times its point's w.
    std::vector<double> reverse(std::span<const size_t> objects, std::span<const glm::vec4> points,
                                const std::vector<Parameter>& parameters, const std::vector<TrackedTensor>& tensors);

private:
    /// An entry point of kernels.distances, with the objects bound.
    Kernel& kernelFor(const std::string& entryPoint, std::span<const size_t> objects);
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
