#pragma once

#include "isograd/tensor.h"

#include <string>

namespace isograd {

/// Throws an InputError that names the file and what is wrong with it.
TensorValues readNpy(const std::filesystem::path& file);

std::string encodeNpy(const TensorValues& tensor);

} // namespace isograd
