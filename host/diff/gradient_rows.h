#pragma once

#include "program/program.h"

namespace isograd {

/// The words of the parameter buffer that stand for one number. There are several where a view shares the camera's.
using Parameter = std::vector<uint32_t>;

/// One Parameter for each number of each value that is no tensor. Throws InputError for a value that has no derivative.
std::vector<Parameter> parametersOf(const Scene& scene, const std::vector<Value>& values);

/// A tensor whose derivatives are wanted.
struct TrackedTensor {
    /// Into `Scene::tensors`.
    size_t index = 0;
    /// The words that refer to it. Only an image has several.
    std::vector<uint32_t> words;

    bool operator==(const TrackedTensor&) const = default;
};

std::vector<TrackedTensor> tensorsOf(const Scene& scene, const std::vector<Value>& values);

/// The `slots` of slang/engine/gradients/tracked.slang.
std::vector<int32_t> slotsOf(const Scene& scene, const std::vector<Parameter>& parameters,
                             const std::vector<TrackedTensor>& tensors);

/// Compiles a kernel that imports engine.gradients.tensor_derivatives, for what the device offers.
Kernel derivativeKernel(const Program& program, const std::string& module, const std::string& entryPoint = {},
                        bool tracksTensors = false);

/// Adds up the rows of derivatives that the threads of a reverse pass have written, in a fixed order.
class RowSummer {
public:
    explicit RowSummer(Context& context);

    /// `rows` holds `rowCount` floats for each of the sums. Returns its seconds on the device.
    double addTo(std::span<double> sums, const Buffer& rows, uint32_t rowCount);

private:
    Device& device_;
    Kernel kernel_;
    Buffer partialSums_;
};

} // namespace isograd
