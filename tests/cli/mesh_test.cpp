#include "platform/files.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

using namespace isograd;
using Catch::Contains;

namespace {

constexpr const char* kScene = "objects.floor.shape.type = 'Plane'\nobjects.ball.shape.type = 'Sphere'\n";

} // namespace

TEST_CASE("mesh writes what has an end, and says what it left out") {
    const test::TempFolder folder;
    folder.write("ball.toml", kScene);
    const auto run =
        test::runIsograd({"mesh", "ball.toml", "--resolution", "32", "--set", "objects.ball.shape.radius=2", "--json"},
                         {.folder = folder.path()});
    REQUIRE(run.status == 0);
    CHECK_THAT(run.err, Contains("endless: floor"));
    const auto result = nlohmann::json::parse(run.out);
    CHECK(result["volume"].get<double>() == Approx(33.51).epsilon(0.002));
    CHECK(std::filesystem::file_size(folder / "ball.stl") == 84 + 50 * result["triangles"].get<std::size_t>());
}

TEST_CASE("mesh asks for --bounds on an endless shape, and closes it there") {
    const test::TempFolder folder;
    const std::string scene = folder.write("ball.toml", kScene);
    const std::string output = folder.write("floor.GLB", "precious");
    const auto meshFloor = [&](std::vector<std::string> options) {
        options.insert(options.begin(), {"mesh", scene, "-o", output, "--object", "floor", "--resolution", "8"});
        return test::runIsograd(options);
    };

    for (const auto& options : std::vector<std::vector<std::string>>{{}, {"--bounds", "1,2"}, {"--bounds", "1m"}}) {
        const auto run = meshFloor(options);
        CHECK(run.status == 2);
        CHECK_THAT(run.err, Contains("--bounds"));
        CHECK(readFile(output) == "precious");
    }
    const auto run = meshFloor({"--bounds", "-1,-0.5,-1,2,1,1", "--json"});
    REQUIRE(run.status == 0);
    CHECK(nlohmann::json::parse(run.out)["volume"].get<double>() == Approx(3).epsilon(1e-3));
}
