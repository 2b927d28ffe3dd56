#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace isograd {

/// A value in a block of constants. A struct is listed whole ("frame") and by its members ("frame.size").
struct ConstantMember {
    std::string name;
    std::string type; ///< As Slang spells it: "float3", "uint", "Frame".
    uint32_t offset = 0;
    uint32_t size = 0;
};

/// Something that a kernel needs from the host.
struct KernelParameter {
    enum class Kind {
        StorageBuffer, ///< [RW]StructuredBuffer or [RW]ByteAddressBuffer
        StorageImage,  ///< RWTexture2D<float4>
        UniformBuffer, ///< A ConstantBuffer, or the block with no name that holds global uniforms.
        PushConstants, ///< The entry point's `uniform` parameters, or a [[vk::push_constant]] block.
    };

    std::string name;
    Kind kind = Kind::StorageBuffer;
    uint32_t binding = 0;
    bool isUsed = true; ///< False if it is declared but the entry point never reaches it.
    uint32_t size = 0;  ///< Of a block of constants.
    std::vector<ConstantMember> members;
};

/// One compute entry point, ready for a device.
struct CompiledKernel {
    std::string entryPoint;
    std::vector<uint32_t> spirv; ///< For Target::Spirv.
    std::string text;            ///< For the other targets.
    std::array<uint32_t, 3> groupSize = {1, 1, 1};
    std::vector<KernelParameter> parameters;
    std::vector<std::filesystem::path> files; ///< Every source file that was read.
    /// It never reaches beyond a buffer, so a driver need not guard against that. Only isograd's own are trusted so.
    bool staysInBounds = false;
};

} // namespace isograd
