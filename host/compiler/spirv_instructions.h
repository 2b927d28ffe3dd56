#pragma once

// As much of the SPIR-V specification as isograd reads and writes.

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace isograd::spirv {

constexpr size_t kHeaderWords = 5;

constexpr uint32_t kOpName = 5;
constexpr uint32_t kOpEntryPoint = 15;
constexpr uint32_t kOpExecutionMode = 16;
constexpr uint32_t kOpCapability = 17;
constexpr uint32_t kOpTypeImage = 25;
constexpr uint32_t kOpFunction = 54;
constexpr uint32_t kOpFunctionParameter = 55;
constexpr uint32_t kOpFunctionEnd = 56;
constexpr uint32_t kOpVariable = 59;
constexpr uint32_t kOpDecorate = 71;

// Capabilities.
constexpr uint32_t kLinkageCapability = 5;
constexpr uint32_t kReadWithoutFormat = 55;
constexpr uint32_t kWriteWithoutFormat = 56;

// Decorations.
constexpr uint32_t kBinding = 33;
constexpr uint32_t kDescriptorSet = 34;
constexpr uint32_t kLinkageAttributes = 41;

// Other operands.
constexpr uint32_t kExport = 0;
constexpr uint32_t kImport = 1;
constexpr uint32_t kDontInline = 2;
constexpr uint32_t kFunctionStorage = 7;
constexpr uint32_t kUsedForStorage = 2;
constexpr uint32_t kUnknownFormat = 0;
constexpr uint32_t kRgba32f = 1;

using Instruction = std::span<const uint32_t>;

constexpr uint32_t firstWord(uint32_t opcode, size_t length) {
    return static_cast<uint32_t>(length) << 16 | opcode;
}

inline uint32_t opcode(Instruction instruction) {
    return instruction[0] & 0xFFFF;
}

inline std::vector<Instruction> instructionsOf(const std::vector<uint32_t>& code) {
    std::vector<Instruction> instructions;
    for (size_t i = kHeaderWords; i < code.size(); i += instructions.back().size())
        instructions.emplace_back(&code[i], std::max(1U, code[i] >> 16));
    return instructions;
}

} // namespace isograd::spirv
