// The program in which Slang runs. The build runs it once with --precompile, to put the library's modules beside it.
// `--anchors FOLDER` renews the anchors that the library in FOLDER has for other compilers.

#include "compiler/worker/library_anchors.h"
#include "compiler/worker/perform.h"
#include "compiler/worker/server.h"
#include "platform/installation.h"
#include "platform/process.h"

#include <cstdio>
#include <cstdlib>

namespace isograd {
namespace {

int precompile(slang::IGlobalSession& slang) {
    const CompileJob job = {.library = slangFolder(), .cache = compilerWorkerProgram().parent_path()};
    std::filesystem::remove_all(job.cache / "modules");
    Session session(slang, job);
    const Outcome outcome = perform(session, job);
    std::fputs(outcome.error.c_str(), stderr);
    return outcome.error.empty() ? 0 : 1;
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
    if (SLANG_FAILED(slang::createGlobalSession(slang.out())))
        std::_Exit(1);
    if (argc == 2 && std::string_view(argv[1]) == "--precompile")
        std::_Exit(isograd::precompile(*slang));
    isograd::serve(*slang, isograd::channelToParent());
    std::_Exit(0);
}
