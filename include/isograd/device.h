#pragma once

#include <cstdint>
#include <string>

namespace isograd {

/// A Vulkan device, as `isograd devices` lists it.
struct DeviceInfo {
    int index = 0;
    std::string name;
    std::string kind; ///< "discrete GPU", "integrated GPU", "virtual GPU", "software" or "other".
    std::string driver;
    std::string vulkanVersion;
    std::string whyUnusable; ///< Empty if isograd can run on it.
    bool isSoftware = false;
    bool hasFloatAtomics = false;    ///< Atomic float32 addition in buffers.
    bool hasBufferAddresses = false; ///< Kernels can reach memory by address, as tensors need.
    bool hasSubgroupSums = false;
    bool hasPipelineRobustness = false; ///< A kernel can do without checks of its buffers' bounds.
    uint64_t memoryBytes = 0;
    uint64_t maxStorageBufferRange = 0;  ///< The most bytes that one binding can hold.
    uint32_t storageBufferAlignment = 0; ///< A bound range starts at a multiple of this, which is at most 256.
    uint32_t maxPushConstantBytes = 0;
    uint32_t maxGroupThreads = 0;
    uint32_t maxImageSize = 0;
    /// Kernels keep NaN and infinities. Otherwise the driver may compute as if there were none.
    bool preservesNan = false;

    // The names by which CUDA_VISIBLE_DEVICES knows one of NVIDIA's GPUs. Both are empty for other devices.
    std::string cudaUuid;   ///< "GPU-8932f937-d72c-4106-c12f-20bd9faed9f6"
    std::string pciAddress; ///< "0000:3b:00.0"
    /// CUDA_VISIBLE_DEVICES gives this process other GPUs. It is used only if it is asked for by its index.
    bool isWithheld = false;
};

} // namespace isograd
