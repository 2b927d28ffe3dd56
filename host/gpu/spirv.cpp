#include "gpu/spirv.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace isograd {
namespace {

// From the SPIR-V specification, section 3.
constexpr size_t kHeaderWords = 5;
constexpr uint32_t kOpExtension = 10;
constexpr uint32_t kOpEntryPoint = 15;
constexpr uint32_t kOpExecutionMode = 16;
constexpr uint32_t kOpCapability = 17;
constexpr uint32_t kOpDecorate = 71;
constexpr uint32_t kBuiltIn = 11;
constexpr uint32_t kNumWorkgroups = 24;
constexpr uint32_t kPreserveMode = 4461;
constexpr uint32_t kPreserveCapability = 4466;

using Words = std::span<const uint32_t>;

/// The first instruction with this opcode whose last operands are `ending`; empty if there is none.
Words find(Words spirv, uint32_t opcode, std::initializer_list<uint32_t> ending = {}) {
    for (Words rest = spirv.subspan(kHeaderWords); !rest.empty();) {
        const Words instruction = rest.first(std::clamp<size_t>(rest[0] >> 16, 1, rest.size()));
        if ((rest[0] & 0xFFFF) == opcode && instruction.size() > ending.size() &&
            std::ranges::equal(instruction.last(ending.size()), ending))
            return instruction;
        rest = rest.subspan(instruction.size());
    }
    return {};
}

} // namespace

bool readsGroupCount(Words spirv) {
    return !find(spirv, kOpDecorate, {kBuiltIn, kNumWorkgroups}).empty();
}

std::vector<uint32_t> preservingNan(Words spirv) {
    std::vector<uint32_t> words(spirv.begin(), spirv.end());
    if (!find(spirv, kOpExecutionMode, {kPreserveMode, 32}).empty())
        return words;
    // Modes follow the entry points, of which a kernel has one.
    const Words entry = find(spirv, kOpEntryPoint);
    words.insert(words.begin() + (std::to_address(entry.end()) - spirv.data()),
                 {4U << 16 | kOpExecutionMode, entry[2], kPreserveMode, 32});
    // Before SPIR-V 1.4 the mode is an extension, and those follow the capabilities.
    auto afterCapabilities = words.begin() + kHeaderWords;
    while ((*afterCapabilities & 0xFFFF) == kOpCapability)
        afterCapabilities += 2;
    std::array<uint32_t, 9> added = {2U << 16 | kOpCapability, kPreserveCapability, 7U << 16 | kOpExtension};
    std::ranges::copy(std::string_view("SPV_KHR_float_controls"), reinterpret_cast<char*>(&added[3]));
    words.insert(afterCapabilities, added.begin(), added.end());
    return words;
}

} // namespace isograd
