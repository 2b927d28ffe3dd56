#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "support/support.h"

#include <cstdlib>
#include <iostream>

namespace {

int validationMessageCount = 0;

/// Prints the validation layers' messages under the name of the test that caused them.
struct ValidationListener : Catch::TestEventListenerBase {
    using TestEventListenerBase::TestEventListenerBase;

    void testCaseEnded(const Catch::TestCaseStats& stats) override {
        for (const std::string& message : isograd::takeValidationMessages()) {
            std::cerr << "FAILED validation in \"" << stats.testInfo.name << "\": " << message << "\n";
            ++validationMessageCount;
        }
    }
};

} // namespace

CATCH_REGISTER_LISTENER(ValidationListener)

/// Lavapipe leaks a little of its own.
extern "C" const char* __lsan_default_suppressions() { // NOLINT(readability-identifier-naming)
    return "leak:libvulkan_lvp\nleak:libLLVM\n";
}

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    // Through the environment, these reach the programs that tests run as well.
    setenv("XDG_CACHE_HOME", isograd::test::cachePath().c_str(), 1);
    setenv("ISOGRAD_VALIDATE", "1", 1);
    setenv("NODEVICE_SELECT", "1", 1); // As the program does, and for the same reason.
    // A program that closes its device unloads the driver, whose globals then look leaked. Our own check has begun.
    setenv("ASAN_OPTIONS", "detect_leaks=0:malloc_context_size=0", 1);
    const int status = Catch::Session().run(argc, argv);
    return status == 0 && validationMessageCount > 0 ? 1 : status;
}
