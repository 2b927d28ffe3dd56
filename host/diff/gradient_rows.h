#pragma once

#include "program/kernel.h"
#include "scene/scene.h"

namespace isograd {

/// The words of the parameter buffer that stand for one number. There are several where a view shares the camera's.
using Parameter = std::vector<uint32_t>;

/// One Parameter for each number of each value. Throws InputError for a value that has no derivative.
std::vector<Parameter> parametersOf(const Scene& scene, const std::vector<Value>& values);

/// For each word of the parameter buffer, the number of its parameter or -1: the `slots` of a kernel with derivatives.
std::vector<int32_t> slotsOf(const Scene& scene, const std::vector<Parameter>& parameters);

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
