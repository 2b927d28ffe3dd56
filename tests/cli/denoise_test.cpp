#include "support/support.h"

#include <catch2/catch.hpp>

namespace isograd::test {

TEST_CASE("--denoise=oidn says what to do if the library does not load") {
    const TempFolder folder;
    folder.write("libOpenImageDenoise.so.2", "not a library");
    const RunResult result =
        runIsograd({"render", sourcePath("examples/balls.toml"), "--denoise=oidn", "-o", folder / "out.png"},
                   {.environment = {{"LD_LIBRARY_PATH", folder.path()}}});
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Catch::Contains("cannot load Open Image Denoise") && Catch::Contains("plain --denoise"));
    CHECK_FALSE(std::filesystem::exists(folder / "out.png"));
}

TEST_CASE("--denoise refuses an unknown method and an --aov") {
    const std::string scene = sourcePath("examples/balls.toml");
    CHECK(runIsograd({"render", scene, "--denoise=blur"}).status == 2);
    CHECK(runIsograd({"render", scene, "--denoise", "--aov", "normal"}).status == 2);
}

} // namespace isograd::test
