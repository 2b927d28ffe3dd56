#include "base/error.h"
#include "cli/common.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace isograd {
namespace {

constexpr int kBadInput = 2;
constexpr int kSystemFailure = 3;

int fail(int status, const std::string& message) {
    printMessage("error: " + message);
    return status;
}

int run(int argc, char** argv) {
    try {
        Command* command = parseCommandLine(argc, argv);
        const int status = command != nullptr ? command->run() : 0;
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw SystemError("cannot write to standard output");
        return status;
    } catch (const InputError& error) {
        return fail(kBadInput, error.what());
    } catch (const std::bad_alloc&) {
        return fail(kSystemFailure, "out of memory");
    } catch (const std::exception& error) {
        return fail(kSystemFailure, error.what());
    }
}

} // namespace
} // namespace isograd

int main(int argc, char** argv) {
    // Mesa's layer that reorders devices complains where there is no desktop, and isograd does its own choosing.
    setenv("NODEVICE_SELECT", "1", 0);
    // Past a limit on file size, get an error that can be reported and not a signal.
    std::signal(SIGXFSZ, SIG_IGN);

    int status = isograd::run(argc, argv);
    for (const std::string& message : isograd::takeValidationMessages())
        status = isograd::fail(isograd::kSystemFailure, message);
    return status;
}
