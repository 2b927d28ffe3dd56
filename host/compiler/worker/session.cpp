#include "compiler/worker/session.h"

#include "compiler/worker/diagnostics.h"
#include "compiler/worker/preprocessor.h"
#include "isograd/error.h"

namespace isograd {
namespace {

slang::TargetDesc describeTarget(slang::IGlobalSession& slang, Target target) {
    switch (target) {
    case Target::Spirv:
        return {.format = SLANG_SPIRV, .profile = slang.findProfile("spirv_1_5")}; // That of Vulkan 1.2.
    case Target::Hlsl:
        return {.format = SLANG_HLSL, .lineDirectiveMode = SLANG_LINE_DIRECTIVE_MODE_NONE};
    case Target::Glsl:
        return {.format = SLANG_GLSL, .lineDirectiveMode = SLANG_LINE_DIRECTIVE_MODE_NONE};
    case Target::Metal:
        return {.format = SLANG_METAL, .lineDirectiveMode = SLANG_LINE_DIRECTIVE_MODE_NONE};
    case Target::Wgsl:
        return {.format = SLANG_WGSL, .lineDirectiveMode = SLANG_LINE_DIRECTIVE_MODE_NONE};
    }
    return {};
}

} // namespace

Session::Session(slang::IGlobalSession& slang, const CompileJob& job)
    : job_{.library = job.library, .request = {.target = job.request.target}, .cache = job.cache},
      sources_(job_,
               [this, &slang](const std::filesystem::path& file, const std::string& text) {
                   return preprocess(slang, fileSystem_, job_.library, file, text);
               }),
      modules_(job_, sources_), fileSystem_(sources_, modules_) {
    const slang::TargetDesc target = describeTarget(slang, job.request.target);
    const char* library = job.library.c_str();
    // Without spirv-opt, NVIDIA's driver takes longer than is saved, and lavapipe 22.3 rejects the kernels.
    constexpr auto kLevel = static_cast<int32_t>(SLANG_OPTIMIZATION_LEVEL_DEFAULT);
    std::array<slang::CompilerOptionEntry, 2> options = {{
        {slang::CompilerOptionName::Optimization, {.intValue0 = kLevel}},
        {slang::CompilerOptionName::EnableMachineReadableDiagnostics, {.intValue0 = 1}},
    }};
    const slang::SessionDesc description = {.targets = &target,
                                            .targetCount = 1,
                                            .searchPaths = &library,
                                            .searchPathCount = 1,
                                            .fileSystem = &fileSystem_,
                                            .compilerOptionEntries = options.data(),
                                            .compilerOptionEntryCount = options.size()};
    check(slang.createSession(description, session_.out()), {});
}

void Session::prepare() {
    // Source may have errors, or worse, and belongs in a job.
    if (!modules_.load(job_.library / "isograd.slang"))
        return;
    load("isograd");
    isPrepared_ = true;
}

bool Session::isPreparedFor(const CompileJob& job) const {
    return isPrepared_ && job.library == job_.library && job.cache == job_.cache &&
           job.request.target == job_.request.target && sources_.areCurrent();
}

slang::IModule& Session::load(const std::string& module) {
    Owned<ISlangBlob> diagnostics;
    slang::IModule* loaded = session_->loadModule(module.c_str(), diagnostics.out());
    check(loaded != nullptr ? SLANG_OK : SLANG_FAIL, diagnostics);
    keepLibraryModules();
    return *loaded;
}

void Session::keepLibraryModules() {
    for (SlangInt i = 0; i < session_->getLoadedModuleCount(); ++i) {
        slang::IModule& module = *session_->getLoadedModule(i);
        Owned<ISlangBlob> binary;
        if (modules_.wants(module.getFilePath()) && SLANG_SUCCEEDED(module.serialize(binary.out())))
            modules_.store(module.getFilePath(), bytesOf(binary));
    }
}

void Session::check(SlangResult result, const Owned<ISlangBlob>& diagnostics) {
    if (!sources_.readError().empty())
        throw InputError(sources_.readError());
    if (SLANG_SUCCEEDED(result))
        return;
    hasCrashed_ = isInternalError(bytesOf(diagnostics));
    throw InputError(explainErrors(bytesOf(diagnostics), sources_));
}

} // namespace isograd
