#include "glsl/front_end.h"

#include "base/text.h"
#include "glsl/words.h"
#include "isograd/error.h"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <array>
#include <optional>
#include <regex>
#include <set>

namespace isograd::glsl {
namespace {

/// Desktop GLSL takes all that WebGL's does, and also the globals that are set from parameters.
constexpr int kVersion = 450;
/// The preprocessor is to have WebGL's macros.
constexpr int kWebVersion = 300;
constexpr auto kMessages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgKeepUncalled | EShMsgSuppressWarnings);

/// Of the three strings that are compiled.
constexpr int kBodyString = 1;

void initializeGlslang() {
    static const bool kIsReady = glslang::InitializeProcess();
    if (!kIsReady)
        throw SystemError("glslang cannot start");
}

void prepare(glslang::TShader& shader) {
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientOpenGL, 100);
    shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
}

[[noreturn]] void failWithLog(const Listing& listing, const std::string& log, int usersString) {
    static const std::regex kError(R"(ERROR: (?:(\d+):(\d+): )?(?:'' : +)?(.*))");
    std::smatch found;
    std::regex_search(log, found, kError);
    const std::string message = replaceAll(replaceAll(trim(found.str(3)), kChannelType, "sampler2D"), "isograd_", "");
    if (found[1].matched && std::stoi(found[1]) == usersString)
        throw InputError(listing.describe(std::stoi(found[2]), message));
    // The line after an error of linking has the function's name.
    const std::string rest = found[1].matched ? "" : found.suffix().str();
    throw InputError(fmt::format("{}: {} {}", listing.fileName(), message, trim(rest.substr(0, rest.find('(')))));
}

/// Unlike WebGL, glslang drops a macro whose text touches its name, and takes `F()` to have no argument where a macro
/// of one parameter should get an empty one.
std::vector<TextEdit> mendMacros(const std::string& code) {
    SplitCode parts = split(code);
    std::set<std::string_view> macros;
    std::vector<TextEdit> edits;
    for (const Words directive : parts.directives) {
        const bool touches = directive.size() > 3 && directive[1].text == "define" &&
                             directive[3].text.begin() == directive[2].text.end();
        if (touches && directive[3].text != "(")
            edits.push_back({static_cast<size_t>(directive[3].text.data() - code.data()), 0, " "});
        else if (touches && directive.size() > 5 && directive[4].isName() && directive[5].text == ")")
            macros.insert(directive[2].text);
        if (directive.size() > 3)
            parts.words.insert(parts.words.end(), directive.begin() + 3, directive.end());
    }
    for (size_t i = 2; i < parts.words.size(); ++i)
        if (parts.words[i].text == ")" && parts.words[i - 1].text == "(" && macros.contains(parts.words[i - 2].text))
            edits.push_back({static_cast<size_t>(parts.words[i].text.data() - code.data()), 0, "ISOGRAD_NOTHING"});
    return edits;
}

std::string preprocess(const Listing& listing, std::span<const Constant> constants) {
    std::vector<TextEdit> edits = mendMacros(listing.code());
    for (const Constant& constant : constants)
        edits.push_back({static_cast<size_t>(constant.value.data() - listing.code().data()), constant.value.size(),
                         " " + constant.standIn + std::string(std::ranges::count(constant.value, '\n'), '\n')});
    const std::string code = edited(listing.code(), edits);
    const char* text = code.c_str();
    glslang::TShader shader(EShLangFragment);
    shader.setStrings(&text, 1);
    shader.setPreamble("#define HW_PERFORMANCE 1\n#define ISOGRAD_NOTHING\n");
    glslang::TShader::ForbidIncluder includer;
    std::string result;
    if (!shader.preprocess(GetDefaultResources(), kWebVersion, EEsProfile, true, false, EShMsgRelaxedErrors, &result,
                           includer))
        failWithLog(listing, shader.getInfoLog(), 0);
    return result;
}

CompiledPass compileWith(const Listing& listing, std::vector<Constant> constants, bool isTrial) {
    initializeGlslang();
    DesktopCode code = toDesktop(preprocess(listing, constants), constants);
    const std::array strings = {code.prelude.c_str(), code.body.c_str(), code.epilogue.c_str()};
    glslang::TShader shader(EShLangFragment);
    shader.setStrings(strings.data(), strings.size());
    prepare(shader);
    if (!shader.parse(GetDefaultResources(), kVersion, ECoreProfile, true, false, kMessages))
        failWithLog(listing, shader.getInfoLog(), kBodyString);
    if (isTrial)
        return {};
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(kMessages))
        failWithLog(listing, program.getInfoLog(), kBodyString);
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    std::vector<uint32_t> spirv;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), spirv, &options);
    try {
        return {readModule(spirv), std::move(code.inputs), std::move(constants), code.paints};
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", listing.fileName(), error.what()));
    }
}

/// Adds to `accepted` those of `more` with which the code still compiles, by halving.
void acceptConstants(const Listing& listing, std::span<const Constant> more, std::vector<Constant>& accepted) {
    std::vector<Constant> all = accepted;
    all.insert(all.end(), more.begin(), more.end());
    try {
        compileWith(listing, all, true);
        accepted = std::move(all);
    } catch (const InputError&) {
        if (more.size() <= 1)
            return;
        acceptConstants(listing, more.first(more.size() / 2), accepted);
        acceptConstants(listing, more.subspan(more.size() / 2), accepted);
    }
}

} // namespace

CompiledPass compile(const Listing& listing) {
    return compileWith(listing, {}, false);
}

CompiledPass compileWithStandIns(const Listing& listing) {
    std::vector<Constant> accepted;
    acceptConstants(listing, findConstants(listing.code()), accepted);
    return compileWith(listing, std::move(accepted), false);
}

} // namespace isograd::glsl
