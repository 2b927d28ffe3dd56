#include "compiler/worker/kernels.h"

#include "base/text.h"
#include "compiler/worker/kernel_parameters.h"
#include "compiler/worker/spirv.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace isograd {
namespace {

/// The functions that are marked as compute entry points.
std::vector<std::string> entryPointNames(slang::IModule& module) {
    std::vector<std::string> names;
    for (SlangInt32 i = 0; i < module.getDefinedEntryPointCount(); ++i) {
        Owned<slang::IEntryPoint> entryPoint;
        module.getDefinedEntryPoint(i, entryPoint.out());
        if (entryPoint->getLayout()->getEntryPointByIndex(0)->getStage() == SLANG_STAGE_COMPUTE)
            names.push_back(nameOf(entryPoint->getFunctionReflection()));
    }
    return names;
}

std::string chooseEntryPoint(slang::IModule& module, const std::string& wanted) {
    const std::vector<std::string> names = entryPointNames(module);
    const std::string file = module.getFilePath();
    if (names.empty())
        throw InputError(
            fmt::format("{}: has no entry point; mark a function with [shader(\"compute\")] and [numthreads]", file));
    if (wanted.empty() && names.size() > 1)
        throw InputError(fmt::format("{}: has several entry points; choose one of: {}", file, join(names, ", ")));
    if (!wanted.empty() && std::find(names.begin(), names.end(), wanted) == names.end())
        throw InputError(fmt::format("{}: has no entry point '{}'{}", file, wanted, didYouMean(wanted, names)));
    return wanted.empty() ? names.front() : wanted;
}

CompiledKernel compileKernel(Session& session, slang::IModule& module, const std::string& name) {
    Owned<ISlangBlob> diagnostics;
    Owned<slang::IEntryPoint> entryPoint;
    session.check(module.findEntryPointByName(name.c_str(), entryPoint.out()), diagnostics);

    const std::array<slang::IComponentType*, 2> parts = {&module, entryPoint.get()};
    Owned<slang::IComponentType> composite;
    session.check(session->createCompositeComponentType(parts.data(), parts.size(), composite.out(), diagnostics.out()),
                  diagnostics);
    Owned<slang::IComponentType> program;
    session.check(composite->link(program.out(), diagnostics.out()), diagnostics);
    Owned<ISlangBlob> blob;
    session.check(program->getEntryPointCode(0, 0, blob.out(), diagnostics.out()), diagnostics);
    const std::string_view code = bytesOf(blob);

    CompiledKernel kernel = {.entryPoint = name};
    std::array<SlangUInt, 3> groupSize{};
    program->getLayout()->getEntryPointByIndex(0)->getComputeThreadGroupSize(groupSize.size(), groupSize.data());
    std::copy(groupSize.begin(), groupSize.end(), kernel.groupSize.begin());

    if (session.job().request.target == Target::Spirv) {
        kernel.spirv.resize(code.size() / sizeof(uint32_t));
        std::memcpy(kernel.spirv.data(), code.data(), code.size());
        kernel.spirv = withKnownImageFormats(kernel.spirv);
        if (session.job().request.isForLinking)
            kernel.spirv = simplified(kernel.spirv);
        kernel.parameters = kernelParameters(*program->getLayout(), kernel.spirv, module.getFilePath());
    } else {
        kernel.text = code;
    }
    return kernel;
}

} // namespace

std::vector<CompiledKernel> compileKernels(Session& session) {
    const CompileJob& job = session.job();
    slang::IModule& module =
        session.load(job.request.file.empty() ? replaceAll(job.request.module, ".", "/") : Sources::kFileAlias);
    std::vector<CompiledKernel> kernels;
    kernels.reserve(job.entryPoints.size());
    for (const std::string& name : job.entryPoints)
        kernels.push_back(compileKernel(session, module, chooseEntryPoint(module, name)));
    return kernels;
}

} // namespace isograd
