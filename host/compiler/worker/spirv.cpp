#include "compiler/worker/spirv.h"

#include "base/spirv_instructions.h"

#include <map>

namespace isograd {

using namespace spirv;

std::set<SetAndBinding> bindingsIn(const std::vector<uint32_t>& spirv) {
    std::map<uint32_t, SetAndBinding> variables;
    for (const Instruction words : instructionsOf(spirv)) {
        if (opcode(words) == spv::OpDecorate && words[2] == spv::DecorationDescriptorSet)
            variables[words[1]].first = words[3];
        if (opcode(words) == spv::OpDecorate && words[2] == spv::DecorationBinding)
            variables[words[1]].second = words[3];
    }
    std::set<SetAndBinding> places;
    for (const auto& [id, place] : variables)
        places.insert(place);
    return places;
}

std::vector<uint32_t> withKnownImageFormats(const std::vector<uint32_t>& spirv) {
    // The "Sampled" operand of an image type has no names.
    constexpr uint32_t kUsedForStorage = 2;
    std::vector<uint32_t> result(spirv.begin(), spirv.begin() + kHeaderWords);
    for (const Instruction words : instructionsOf(spirv)) {
        if (opcode(words) == spv::OpCapability && (words[1] == spv::CapabilityStorageImageReadWithoutFormat ||
                                                   words[1] == spv::CapabilityStorageImageWriteWithoutFormat))
            continue;
        const size_t start = result.size();
        result.insert(result.end(), words.begin(), words.end());
        if (opcode(words) == spv::OpTypeImage && words[7] == kUsedForStorage && words[8] == spv::ImageFormatUnknown)
            result[start + 8] = spv::ImageFormatRgba32f;
    }
    return result;
}

} // namespace isograd
