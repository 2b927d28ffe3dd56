#include "gpu/spirv.h"

#include "base/spirv_instructions.h"

#include <set>
#include <utility>

namespace isograd {
namespace {

using namespace spirv;

constexpr uint32_t kFloatBits = 32;

/// Whether an instruction has this opcode, and `ending` as its last operands.
bool holds(std::span<const uint32_t> code, spv::Op operation, std::initializer_list<uint32_t> ending) {
    return std::ranges::any_of(instructionsOf(code), [&](Instruction words) {
        return opcode(words) == operation && words.size() > ending.size() &&
               std::ranges::equal(words.last(ending.size()), ending);
    });
}

} // namespace

bool readsGroupCount(std::span<const uint32_t> spirv) {
    return holds(spirv, spv::OpDecorate, {spv::DecorationBuiltIn, spv::BuiltInNumWorkgroups});
}

std::vector<uint32_t> preservingNan(std::span<const uint32_t> spirv) {
    if (holds(spirv, spv::OpExecutionMode, {spv::ExecutionModeSignedZeroInfNanPreserve, kFloatBits}))
        return {spirv.begin(), spirv.end()};
    std::vector<uint32_t> result(spirv.begin(), spirv.begin() + kHeaderWords);
    bool isDeclared = false;
    for (const Instruction words : instructionsOf(spirv)) {
        // Before SPIR-V 1.4 the mode is an extension, and those follow the capabilities.
        if (opcode(words) != spv::OpCapability && !std::exchange(isDeclared, true)) {
            appendInstruction(result, spv::OpCapability, {spv::CapabilitySignedZeroInfNanPreserve});
            appendInstruction(result, spv::OpExtension, stringWords("SPV_KHR_float_controls"));
        }
        result.insert(result.end(), words.begin(), words.end());
        // Modes follow the entry points, of which a kernel has one.
        if (opcode(words) == spv::OpEntryPoint)
            appendInstruction(result, spv::OpExecutionMode,
                              {words[2], spv::ExecutionModeSignedZeroInfNanPreserve, kFloatBits});
    }
    return result;
}

std::vector<uint32_t> specialized(std::span<const uint32_t> spirv, uint32_t bits) {
    std::vector<uint32_t> result(spirv.begin(), spirv.begin() + kHeaderWords);
    std::set<uint32_t> switchedOff;
    for (const Instruction words : instructionsOf(spirv)) {
        if (opcode(words) == spv::OpDecorate && words[2] == spv::DecorationSpecId && (bits >> words[3] & 1) == 0)
            switchedOff.insert(words[1]);
        if (opcode(words) == spv::OpSpecConstantTrue && switchedOff.contains(words[2]))
            appendInstruction(result, spv::OpSpecConstantFalse, {words[1], words[2]});
        else
            result.insert(result.end(), words.begin(), words.end());
    }
    return result;
}

} // namespace isograd
