#include "compiler/worker/spirv.h"

#include "base/spirv_instructions.h"
#include "isograd/error.h"

#include <spirv-tools/optimizer.hpp>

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

std::vector<uint32_t> simplified(const std::vector<uint32_t>& spirv) {
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_5);
    std::string reason;
    optimizer.SetMessageConsumer([&](auto, auto, auto, const char* message) { reason += message; });
    optimizer.RegisterPassesFromFlags(
        {"--scalar-replacement=0", "--convert-local-access-chains", "--eliminate-local-single-block",
         "--eliminate-local-single-store", "--ssa-rewrite", "--simplify-instructions", "--eliminate-dead-branches",
         "--merge-blocks", "--redundancy-elimination", "--eliminate-dead-code-aggressive"});
    // Most passes do nothing, and say nothing, if they meet this extension. SPIR-V 1.5 has it built in.
    std::vector<uint32_t> plain(spirv.begin(), spirv.begin() + kHeaderWords);
    for (const Instruction words : instructionsOf(spirv))
        if (opcode(words) != spv::OpExtension ||
            !std::ranges::equal(words.subspan(1), stringWords("SPV_KHR_physical_storage_buffer")))
            plain.insert(plain.end(), words.begin(), words.end());
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<uint32_t> result;
    if (!optimizer.Run(plain.data(), plain.size(), &result, options))
        throw InputError("cannot simplify the SPIR-V that Slang made: " + reason);
    return result;
}

} // namespace isograd
