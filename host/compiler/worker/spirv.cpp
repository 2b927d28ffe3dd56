#include "compiler/worker/spirv.h"

#include "compiler/spirv_instructions.h"

#include <map>

namespace isograd {

using namespace spirv;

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
