#include "isograd/tensor.h"

#include "api/boundary.h"
#include "io/npy.h"
#include "platform/files.h"

namespace isograd {

TensorValues readTensor(const std::filesystem::path& file) {
    return guarded([&] { return readNpy(file); });
}

void writeTensor(const std::filesystem::path& file, const TensorValues& tensor) {
    guarded([&] { writeFile(file, encodeNpy(tensor)); });
}

} // namespace isograd
