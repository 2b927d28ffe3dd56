// The program in which Slang runs. It takes jobs from the socket that is its standard input, and answers on it.
// The build runs it once with --precompile, to put the library's modules beside it.

#include "base/error.h"
#include "base/installation.h"
#include "compiler/worker/kernels.h"
#include "compiler/worker/reflection.h"

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

namespace isograd {
namespace {

Outcome perform(slang::IGlobalSession& slang, const Job& job) {
    try {
        Session session(slang, job);
        Outcome outcome;
        if (job.entryPoints.empty())
            outcome.types = reflectTypes(session);
        else
            outcome.kernels = compileKernels(session);
        outcome.dependencies = session.sources().dependencies();
        return outcome;
    } catch (const InputError& error) {
        return {.error = error.what()};
    }
}

/// Ends this process when its parent has gone, however that happened and whatever Slang is doing.
void exitWithParent() {
    pollfd hangUp = {.fd = STDIN_FILENO, .events = POLLRDHUP};
    while (poll(&hangUp, 1, -1) <= 0) {
    }
    _exit(0);
}

void serve() {
    // Without it, SPIR-V names Slang as its source language, which older validation layers reject.
    setenv("SLANG_USE_SPV_SOURCE_LANGUAGE_UNKNOWN", "1", 1);
    const rlimit noCoreDumps = {0, 0};
    setrlimit(RLIMIT_CORE, &noCoreDumps);
    std::thread(exitWithParent).detach();

    Owned<slang::IGlobalSession> slang;
    if (SLANG_FAILED(slang::createGlobalSession(slang.out())) || !sendMessage(STDIN_FILENO, "ready"))
        return;
    while (const auto job = receiveMessage(STDIN_FILENO))
        sendMessage(STDIN_FILENO, encode(perform(*slang, decodeJob(*job))));
}

int precompile() {
    const std::filesystem::path folder = compilerWorkerProgram().parent_path();
    std::filesystem::remove_all(folder / "modules");
    Owned<slang::IGlobalSession> slang;
    if (SLANG_FAILED(slang::createGlobalSession(slang.out())))
        return 1;
    const Outcome outcome = perform(*slang, {.library = slangFolder(), .cache = folder});
    std::fputs(outcome.error.c_str(), stderr);
    return outcome.error.empty() ? 0 : 1;
}

} // namespace
} // namespace isograd

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): the parent reports a crash.
    if (argc == 2 && std::string_view(argv[1]) == "--precompile")
        _exit(isograd::precompile());
    isograd::serve();
    _exit(0);
}
