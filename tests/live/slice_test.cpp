#include "io/load.h"
#include "live/probes.h"
#include "support/support.h"

#include <catch2/catch.hpp>

using namespace isograd;

TEST_CASE("a slice holds the distances on its plane", "[kernels]") {
    const std::string text = R"(
        render.size = [96, 64]
        camera = { position = [0, 0, 4], target = [0, 0, 0], fov = 40 }
        objects.ball.shape = { type = "Sphere", radius = 0.5 })";
    const Program program(test::context(), loadScene(test::context().compiler(), {"ball.toml", text}));
    DistanceSlice slice(program);
    const auto inTheMiddle = [&](float offset) {
        slice.render(View::of(program), {.offset = offset}, std::nullopt);
        return slice.distances().download<float>().at(32 * 96 + 48);
    };
    CHECK(inTheMiddle(0) == Approx(-0.468).margin(0.005));
    CHECK(inTheMiddle(0.5F) == Approx(-0.2).margin(0.02));
}
