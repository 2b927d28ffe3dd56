#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace isograd {

class Device;
struct PipelineState;

/// A place in descriptor set 0 that a kernel reads or writes through.
struct BindingSlot {
    enum class Kind { StorageBuffer, UniformBuffer, StorageImage };

    uint32_t binding = 0;
    Kind kind = Kind::StorageBuffer;
};

/// SPIR-V with the entry point "main", compiled for one device by way of the disk cache. It may be made on one thread
/// while another submits. Copies share the pipeline, and so do those made from the same SPIR-V.
class Pipeline {
public:
    /// NVIDIA's driver checks each access to a buffer unless it is told that the code `staysInBounds`, even without
    /// `robustBufferAccess`. That costs the path tracer a tenth of its time.
    Pipeline(Device& device, std::span<const uint32_t> spirv, const std::vector<BindingSlot>& slots,
             uint32_t pushConstantBytes, bool staysInBounds = false);

    /// For the gpu layer.
    const std::shared_ptr<PipelineState>& state() const { return state_; }

private:
    std::shared_ptr<PipelineState> state_;
};

} // namespace isograd
