#pragma once

// Reads and writes the words of SPIR-V instructions. The names of their numbers come from SPIRV-Headers.

#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace isograd::spirv {

constexpr size_t kHeaderWords = 5;
/// The word of the header that is greater than every id.
constexpr size_t kBoundWord = 3;

using Instruction = std::span<const uint32_t>;

inline spv::Op opcode(Instruction instruction) {
    return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask);
}

/// They refer to `code`.
inline std::vector<Instruction> instructionsOf(std::span<const uint32_t> code) {
    std::vector<Instruction> instructions;
    for (size_t i = kHeaderWords; i < code.size(); i += instructions.back().size())
        instructions.push_back(code.subspan(i, std::clamp<size_t>(code[i] >> spv::WordCountShift, 1, code.size() - i)));
    return instructions;
}

/// A string as operands, with its closing zero.
inline std::vector<uint32_t> stringWords(std::string_view text) {
    std::vector<uint32_t> words(text.size() / sizeof(uint32_t) + 1);
    std::memcpy(words.data(), text.data(), text.size());
    return words;
}

inline void appendInstruction(std::vector<uint32_t>& code, spv::Op operation, const std::vector<uint32_t>& operands) {
    code.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | operation);
    code.insert(code.end(), operands.begin(), operands.end());
}

} // namespace isograd::spirv
