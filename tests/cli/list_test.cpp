#include "support/support.h"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

using namespace isograd::test;
using Catch::Contains;

TEST_CASE("list shows types and their fields, with no device") {
    const RunOptions noDriver = {.environment = {{"VK_ICD_FILENAMES", "none.json"}, {"VK_DRIVER_FILES", "none.json"}}};
    const RunResult all = runIsograd({"list"}, noDriver);
    CHECK(all.status == 0);
    CHECK_THAT(all.out, Contains("SmoothUnion") && Contains("Glass") && Contains("SunLight"));

    const nlohmann::json sphere = nlohmann::json::parse(runIsograd({"list", "Sphere", "--json"}).out).at("types").at(0);
    CHECK(sphere.at("kind") == "shape");
    CHECK(sphere.at("fields").at(0).at("name") == "radius");
    CHECK(sphere.at("fields").at(0).at("default") == 0.5);

    const RunResult slip = runIsograd({"list", "Spere"});
    CHECK(slip.status == 2);
    CHECK_THAT(slip.err, Contains("did you mean 'Sphere'?"));
}

TEST_CASE("list shows the types of a user's file") {
    const RunResult result = runIsograd({"list", sourcePath("tests/io/user_types.slang").string()});
    CHECK(result.status == 0);
    CHECK_THAT(result.out, Contains("Hides the library's.") && Contains("own: float = 42") && !Contains("Glass"));
}
