#include "support/support.h"

#include <catch2/catch.hpp>

using namespace isograd;
using Catch::Contains;

TEST_CASE("the program explains itself") {
    CHECK_THAT(test::runIsograd({"--version"}).out, Catch::Matches(R"(isograd [0-9.]+ \(Slang [0-9.]+\)\n)"));
    CHECK_THAT(test::runIsograd({"--help"}).out, Contains("devices"));
    CHECK_THAT(test::runIsograd({"shader", "--help"}).out, Contains("--encoded"));
    CHECK(test::runIsograd({}).status == 2);
    CHECK(test::runIsograd({"shader"}).status == 2);
    CHECK_THAT(test::runIsograd({"devcies"}).err, Contains("did you mean 'devices'?"));
}

TEST_CASE("devices lists the device in use, quietly") {
    const test::RunResult result = test::runIsograd({"devices"});
    CHECK(result.status == 0);
    CHECK_THAT(result.out, Contains(test::context().device().info().name + "  (default)"));
    CHECK(result.err.empty());
}

TEST_CASE("no driver gets status 3 and advice") {
    const test::TempFolder empty;
    const test::RunResult result = test::runIsograd(
        {"devices"},
        {.environment = {{"VK_DRIVER_FILES", empty / "none.json"}, {"VK_ICD_FILENAMES", empty / "none.json"}}});
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("mesa-vulkan-drivers"));
}
