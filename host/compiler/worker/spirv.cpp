#include "compiler/worker/spirv.h"

#include <algorithm>
#include <map>
#include <span>

namespace isograd {
namespace {

// From the SPIR-V specification. An instruction's first word holds its length in the upper half.
constexpr size_t kHeaderWords = 5;
constexpr uint32_t kOpCapability = 17;
constexpr uint32_t kOpTypeImage = 25;
constexpr uint32_t kOpDecorate = 71;
constexpr uint32_t kBinding = 33;
constexpr uint32_t kDescriptorSet = 34;
constexpr uint32_t kReadWithoutFormat = 55;
constexpr uint32_t kWriteWithoutFormat = 56;
constexpr uint32_t kUsedForStorage = 2;
constexpr uint32_t kUnknownFormat = 0;
constexpr uint32_t kRgba32f = 1;

using Instruction = std::span<const uint32_t>;

uint32_t opcode(Instruction instruction) {
    return instruction[0] & 0xFFFF;
}

std::vector<Instruction> instructionsOf(const std::vector<uint32_t>& spirv) {
    std::vector<Instruction> instructions;
    for (size_t i = kHeaderWords; i < spirv.size(); i += instructions.back().size())
        instructions.emplace_back(&spirv[i], std::max(1U, spirv[i] >> 16));
    return instructions;
}

} // namespace

std::set<SetAndBinding> bindingsIn(const std::vector<uint32_t>& spirv) {
    std::map<uint32_t, SetAndBinding> variables;
    for (const Instruction words : instructionsOf(spirv)) {
        if (opcode(words) == kOpDecorate && words[2] == kDescriptorSet)
            variables[words[1]].first = words[3];
        if (opcode(words) == kOpDecorate && words[2] == kBinding)
            variables[words[1]].second = words[3];
    }
    std::set<SetAndBinding> places;
    for (const auto& [id, place] : variables)
        places.insert(place);
    return places;
}

std::vector<uint32_t> withKnownImageFormats(const std::vector<uint32_t>& spirv) {
    std::vector<uint32_t> result(spirv.begin(), spirv.begin() + kHeaderWords);
    for (const Instruction words : instructionsOf(spirv)) {
        if (opcode(words) == kOpCapability && (words[1] == kReadWithoutFormat || words[1] == kWriteWithoutFormat))
            continue;
        const size_t start = result.size();
        result.insert(result.end(), words.begin(), words.end());
        if (opcode(words) == kOpTypeImage && words[7] == kUsedForStorage && words[8] == kUnknownFormat)
            result[start + 8] = kRgba32f;
    }
    return result;
}

} // namespace isograd
