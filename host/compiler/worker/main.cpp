// The program in which Slang runs. The build runs it once with `--precompile FOLDER`, to put the library's modules
// beside it, and their source with its anchors into FOLDER for other hosts.

#include "base/files.h"
#include "base/installation.h"
#include "compiler/worker/perform.h"
#include "compiler/worker/server.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace isograd {
namespace {

namespace fs = std::filesystem;

int precompile(slang::IGlobalSession& slang, const fs::path& folder) {
    const CompileJob job = {.library = slangFolder(), .cache = compilerWorkerProgram().parent_path()};
    fs::remove_all(job.cache / "modules");
    Session session(slang, job);
    const Outcome outcome = perform(session, job);
    std::fputs(outcome.error.c_str(), stderr);

    for (const Dependency& source : outcome.dependencies) {
        const fs::path copy = folder / source.path.lexically_relative(job.library);
        if (source.hash.empty())
            continue;
        fs::create_directories(copy.parent_path());
        writeFile(copy, session.sources().textForSlang(source.path));
    }
    return outcome.error.empty() ? 0 : 1;
}

} // namespace
} // namespace isograd

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): the parent reports that it has ended.
    // Without it, SPIR-V names Slang as its source language, which older validation layers reject.
    setenv("SLANG_USE_SPV_SOURCE_LANGUAGE_UNKNOWN", "1", 1);
    isograd::Owned<slang::IGlobalSession> slang;
    if (SLANG_FAILED(slang::createGlobalSession(slang.out())))
        _exit(1);
    if (argc == 3 && std::string_view(argv[1]) == "--precompile")
        _exit(isograd::precompile(*slang, argv[2]));
    isograd::serve(*slang, isograd::Channel(STDIN_FILENO));
    _exit(0);
}
