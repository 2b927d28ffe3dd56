#pragma once

#include "program/kernel.h"
#include "scene/scene.h"

namespace isograd {

/// Threads along x in a dispatch with one for each entry, as in slang/engine/scene/tensor_memory.slang.
constexpr uint32_t kTensorRow = 32'768;

/// Runs a kernel for each entry of a tensor, and returns its seconds on the device.
double runForEntries(const Kernel& kernel, size_t count);

/// A scene's tensors on the device, each in a buffer of its own.
class DeviceTensors {
public:
    /// For scenes with so many.
    DeviceTensors(Context& context, size_t count);

    /// Uploads or samples those that differ from the last call's.
    void refresh(const Scene& scene);
    /// Binds the table, if the kernel declares it. The kernel sees all later changes, and must not outlive this.
    void bind(Kernel& kernel) const;

    /// A kernel may change these. The scene then no longer says what they are, until it is given their `download`.
    Buffer& entries(size_t index) { return slots_[index].entries; }
    /// The tangent or the gradient, which is made when it is first asked for.
    Buffer& derivatives(size_t index);
    TensorValues download(size_t index) const;

private:
    struct Slot {
        std::optional<uint64_t> hash;
        std::vector<size_t> shape;
        Buffer entries;
        Buffer derivatives;
    };

    void uploadEntry(size_t index);
    void sampleStart(const Scene& scene, size_t index);

    Context& context_;
    std::vector<Slot> slots_;
    Buffer table_;
};

/// Gives the scene's grids the distances that they start with. It needs a device only if there are such grids.
void sampleStarts(Context& context, Scene& scene);

} // namespace isograd
