#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace isograd {

/// The entries of a field of the Slang type `Tensor`. See docs/tensors.md.
struct TensorValues {
    /// One to four lengths.
    std::vector<std::size_t> shape;
    /// The last axis varies fastest.
    std::vector<float> values = {};
};

/// NumPy's .npy files. Floats and integers of any width and order are read, and 32-bit floats are written.
TensorValues readTensor(const std::filesystem::path& file);
void writeTensor(const std::filesystem::path& file, const TensorValues& tensor);

} // namespace isograd
