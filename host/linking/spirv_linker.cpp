#include "linking/spirv_linker.h"

#include "compiler/spirv_instructions.h"
#include "isograd/error.h"

#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

namespace isograd {
namespace {

using namespace spirv;

constexpr spv_target_env kEnvironment = SPV_ENV_UNIVERSAL_1_5;

/// The names of the `[noinline]` functions that start with `prefix`, by id.
std::map<uint32_t, std::string> functionsToLink(const std::vector<Instruction>& instructions, std::string_view prefix) {
    std::map<uint32_t, std::string> names;
    std::map<uint32_t, std::string> functions;
    for (const Instruction words : instructions) {
        if (opcode(words) == kOpName)
            names[words[1]] = reinterpret_cast<const char*>(&words[2]);
        if (opcode(words) == kOpFunction && (words[3] & kDontInline) != 0 && names[words[2]].starts_with(prefix))
            functions[words[2]] = names[words[2]];
    }
    return functions;
}

std::vector<uint32_t> linkageDecoration(uint32_t function, const std::string& name, uint32_t linkage) {
    std::vector<uint32_t> words = {0, function, kLinkageAttributes};
    words.resize(words.size() + name.size() / sizeof(uint32_t) + 1);
    std::memcpy(&words[3], name.data(), name.size());
    words.push_back(linkage);
    words[0] = firstWord(kOpDecorate, words.size());
    return words;
}

/// Marks those functions for the linker, which Slang does only through an experimental interface that fails on
/// derivatives. Exporting drops the entry point, and importing drops the functions' bodies.
std::vector<uint32_t> withLinkage(const std::vector<uint32_t>& code, std::string_view prefix, uint32_t linkage) {
    const std::vector<Instruction> instructions = instructionsOf(code);
    const std::map<uint32_t, std::string> functions = functionsToLink(instructions, prefix);
    std::vector<uint32_t> result(code.begin(), code.begin() + kHeaderWords);
    result.insert(result.end(), {firstWord(kOpCapability, 2), kLinkageCapability});
    bool isDecorated = false;
    bool isInLinked = false;
    for (const Instruction words : instructions) {
        const uint32_t operation = opcode(words);
        if (operation == kOpDecorate && !std::exchange(isDecorated, true))
            for (const auto& [id, name] : functions)
                std::ranges::copy(linkageDecoration(id, name, linkage), std::back_inserter(result));
        if (operation == kOpFunctionEnd)
            isInLinked = false;
        const bool isDropped = linkage == kExport ? operation == kOpEntryPoint || operation == kOpExecutionMode
                                                  : isInLinked && operation != kOpFunctionParameter;
        // A name must not outlast what it names.
        if (isDropped || operation == kOpName)
            continue;
        const size_t start = result.size();
        result.insert(result.end(), words.begin(), words.end());
        if (operation == kOpFunction && functions.contains(words[2])) {
            isInLinked = true;
            result[start + 3] &= ~kDontInline;
        }
    }
    return result;
}

bool isGlobalVariable(Instruction words) {
    return opcode(words) == kOpVariable && words[3] != kFunctionStorage;
}

} // namespace

std::optional<FunctionLibrary> FunctionLibrary::from(const std::vector<uint32_t>& kernel, std::string_view prefix) {
    std::vector<uint32_t> library = withLinkage(kernel, prefix, kExport);
    spvtools::Optimizer pruner(kEnvironment);
    pruner.RegisterPass(spvtools::CreateEliminateDeadFunctionsPass());
    pruner.RegisterPass(spvtools::CreateDeadVariableEliminationPass());
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    if (!pruner.Run(library.data(), library.size(), &library, options) ||
        std::ranges::any_of(instructionsOf(library), isGlobalVariable))
        return std::nullopt;
    return FunctionLibrary(std::move(library), prefix);
}

std::vector<uint32_t> FunctionLibrary::linkInto(const std::vector<uint32_t>& kernel) const {
    // A kernel that asks no shape anything stays the same, and so keeps its pipeline.
    if (functionsToLink(instructionsOf(kernel), prefix_).empty())
        return kernel;

    spvtools::Context context(kEnvironment);
    std::string reason;
    context.SetMessageConsumer([&](auto, auto, auto, const char* message) { reason += message; });
    std::vector<uint32_t> linked;
    if (spvtools::Link(context, {withLinkage(kernel, prefix_, kImport), spirv_}, &linked) != SPV_SUCCESS)
        throw InputError("cannot link a kernel to the scene's shapes: " + reason);
    return linked;
}

} // namespace isograd
