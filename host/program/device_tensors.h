#pragma once

#include "program/device_meshes.h"
#include "program/kernel.h"
#include "program/texel_levels.h"
#include "scene/scene.h"

namespace isograd {

/// Threads along x in a dispatch with one for each entry, as in slang/engine/scene/tensor_memory.slang.
constexpr uint32_t kTensorRow = 32'768;

/// Runs a kernel for each entry of a tensor, and returns its seconds on the device.
double runForEntries(const Kernel& kernel, size_t count);

/// A scene's tensors on the device, each in a buffer of its own; and its meshes, which a grid may start from.
class DeviceTensors {
public:
    /// For scenes like this one. `texels` were made for it, and are kept up with the tensors of its images. Without
    /// them, those are left out.
    DeviceTensors(Context& context, const Scene& scene, Texels* texels = nullptr);

    /// Uploads or samples those that differ from the last call's.
    void refresh(const Scene& scene);
    /// Binds the table, if the kernel declares it. The kernel sees all later changes, and must not outlive this.
    void bind(Kernel& kernel) const;

    DeviceMeshes& meshes() { return meshes_; }

    /// A kernel may change these. The scene then no longer says what they are, until it is given their `download`.
    Buffer& entries(size_t index);
    /// Lets lookups see what a kernel has done to an image's entries. It does nothing for other tensors.
    void showEntries(size_t index);
    size_t count(size_t index) const { return entryCount(slots_[index].shape); }
    TensorValues download(size_t index);

    /// For kernels: the tangent or the gradient, which is made when it is first asked for. An image has them for each
    /// of its levels.
    Buffer& derivatives(size_t index);
    /// The same after reverse passes, with the whole gradient in its first `count` floats.
    Buffer& gradient(size_t index);

private:
    /// Most images are only looked at, so their entries are uploaded when they are first needed.
    struct ImageSlot {
        size_t index = 0;
        ImageUse use;
        TensorUse tensor;
        /// The brightest entry that was uploaded.
        float peak = 0;
    };

    struct Slot {
        std::optional<uint64_t> hash;
        std::vector<size_t> shape;
        Buffer entries;
        Buffer derivatives;
        std::optional<ImageSlot> image;
    };

    void uploadEntry(size_t index);
    void sampleStart(const Scene& scene, size_t index);
    void replaceTexels(size_t index, const TensorUse& tensor);
    void uploadTexels(size_t index, ImageSlot& image);
    TexelLevels& levels();

    Context& context_;
    Texels* texels_;
    std::optional<TexelLevels> levels_;
    std::vector<Slot> slots_;
    Buffer table_;
    DeviceMeshes meshes_;
};

/// Gives the scene's grids the distances that they start with. It needs a device only if there are such grids.
void sampleStarts(Context& context, Scene& scene);

} // namespace isograd
