#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "support/support.h"

#include <cstdlib>

int main(int argc, char** argv) {
    // Through the environment, these reach the programs that tests run as well.
    setenv("XDG_CACHE_HOME", isograd::test::buildPath("test-cache").c_str(), 1);
    setenv("ISOGRAD_VALIDATE", "1", 1);
    return Catch::Session().run(argc, argv);
}
