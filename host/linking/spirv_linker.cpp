#include "linking/spirv_linker.h"

#include "base/spirv_instructions.h"
#include "isograd/error.h"

#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>

#include <algorithm>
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
        if (opcode(words) == spv::OpName)
            names[words[1]] = reinterpret_cast<const char*>(&words[2]);
        if (opcode(words) == spv::OpFunction && (words[3] & spv::FunctionControlDontInlineMask) != 0 &&
            names[words[2]].starts_with(prefix))
            functions[words[2]] = names[words[2]];
    }
    return functions;
}

void appendLinkage(std::vector<uint32_t>& code, uint32_t function, const std::string& name, spv::LinkageType linkage) {
    std::vector<uint32_t> operands = {function, spv::DecorationLinkageAttributes};
    std::ranges::copy(stringWords(name), std::back_inserter(operands));
    operands.push_back(linkage);
    appendInstruction(code, spv::OpDecorate, operands);
}

/// Marks those functions for the linker, which Slang does only through an experimental interface that fails on
/// derivatives. Exporting drops the entry point, and importing drops the functions' bodies.
std::vector<uint32_t> withLinkage(const std::vector<uint32_t>& code, std::string_view prefix,
                                  spv::LinkageType linkage) {
    const std::vector<Instruction> instructions = instructionsOf(code);
    const std::map<uint32_t, std::string> functions = functionsToLink(instructions, prefix);
    std::vector<uint32_t> result(code.begin(), code.begin() + kHeaderWords);
    appendInstruction(result, spv::OpCapability, {spv::CapabilityLinkage});
    bool isDecorated = false;
    bool isInLinked = false;
    for (const Instruction words : instructions) {
        const spv::Op operation = opcode(words);
        if (operation == spv::OpDecorate && !std::exchange(isDecorated, true))
            for (const auto& [id, name] : functions)
                appendLinkage(result, id, name, linkage);
        if (operation == spv::OpFunctionEnd)
            isInLinked = false;
        const bool isDropped = linkage == spv::LinkageTypeExport
                                   ? operation == spv::OpEntryPoint || operation == spv::OpExecutionMode
                                   : isInLinked && operation != spv::OpFunctionParameter;
        // A name must not outlast what it names.
        if (isDropped || operation == spv::OpName)
            continue;
        const size_t start = result.size();
        result.insert(result.end(), words.begin(), words.end());
        if (operation == spv::OpFunction && functions.contains(words[2])) {
            isInLinked = true;
            result[start + 3] &= ~uint32_t{spv::FunctionControlDontInlineMask};
        }
    }
    return result;
}

bool isGlobalVariable(Instruction words) {
    return opcode(words) == spv::OpVariable && words[3] != spv::StorageClassFunction;
}

} // namespace

std::optional<FunctionLibrary> FunctionLibrary::from(const std::vector<uint32_t>& kernel, std::string_view prefix) {
    std::vector<uint32_t> library = withLinkage(kernel, prefix, spv::LinkageTypeExport);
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
    if (spvtools::Link(context, {withLinkage(kernel, prefix_, spv::LinkageTypeImport), spirv_}, &linked) != SPV_SUCCESS)
        throw InputError("cannot link a kernel to the scene's shapes: " + reason);
    return linked;
}

} // namespace isograd
