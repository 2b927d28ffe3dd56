#include "cli/common.h"
#include "isograd/console.h"

#include <csignal>
#include <cstdio>

namespace isograd {
namespace {

constexpr int kBadInput = 2;
constexpr int kSystemFailure = 3;
/// As a shell reports a program that Ctrl-C has ended.
constexpr int kInterrupted = 128 + SIGINT;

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
    } catch (const Cancelled&) {
        return kInterrupted;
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
    isograd::prepareProcess();
    int status = isograd::run(argc, argv);
    for (const std::string& message : isograd::validationMessages())
        status = isograd::fail(isograd::kSystemFailure, message);
    return status;
}
