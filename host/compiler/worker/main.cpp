// The program in which Slang runs.
// `--anchors FOLDER` renews the anchors that the library in FOLDER has for other compilers.

#include "compiler/worker/library_anchors.h"
#include "compiler/worker/server.h"
#include "platform/installation.h"
#include "platform/process.h"

#include <cstdio>
#include <cstdlib>

namespace isograd {
namespace {

/// Without spirv-opt, Slang says nothing and makes kernels that some drivers reject, which the cache would then keep.
bool loadOptimizer(slang::IGlobalSession& slang) {
    const std::filesystem::path folder = binaryThatHolds(slang.getBuildTagString()).parent_path();
    slang.setDownstreamCompilerPath(SLANG_PASS_THROUGH_SPIRV_OPT, folder.c_str());
    if (SLANG_SUCCEEDED(slang.checkPassThroughSupport(SLANG_PASS_THROUGH_SPIRV_OPT)))
        return true;
    std::fprintf(stderr, "cannot load Slang's optimiser, libslang-glslang, from %s\n", folder.c_str());
    return false;
}

} // namespace
} // namespace isograd

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): the parent reports that it has ended.
    if (argc == 3 && std::string_view(argv[1]) == "--anchors") {
        isograd::writeLibraryAnchors(argv[2]);
        return 0;
    }
    // Without it, SPIR-V names Slang as its source language, which older validation layers reject.
    isograd::setEnvironmentDefault("SLANG_USE_SPV_SOURCE_LANGUAGE_UNKNOWN", "1");
    isograd::Owned<slang::IGlobalSession> slang;
    if (SLANG_FAILED(slang::createGlobalSession(slang.out())) || !isograd::loadOptimizer(*slang))
        std::_Exit(1);
    isograd::serve(*slang, isograd::channelToParent());
    std::_Exit(0);
}
