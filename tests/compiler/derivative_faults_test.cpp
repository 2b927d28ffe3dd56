// Code that Slang alone would differentiate wrongly, or crash on, gets a message that names the cause.

#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

using namespace isograd;
using Catch::Contains;

namespace {

constexpr const char* kHelpers = R"(
float wave(float x) { return sin(x); }
float3 moved(float3 p) { return p + 1; }
void turn(inout float2 v, float angle) { v = cos(angle) * v + sin(angle) * float2(v.y, -v.x); }
void split(float x, out float half) { half = x / 2; }
struct Hit { float distance; int id; }
Hit nearest(float3 p) { return { p.x, 1 }; }
struct Sum { float total; [mutating] void add(float x) { total += x; } }
static float kept;
void keep(float x) { kept = x; }
float random(inout uint state) { return float(state++); }
void corner(int index, out float3 place) { place = float3(index); }
void cellOf(float3 p, out int3 cell) { cell = int3(p); }
[Differentiable] void shift(inout float3 p) { p += 1; }
)";

/// A module whose line 6 is `statements`, in the `dist` of a shape.
std::filesystem::path writeShape(const test::TempFolder& folder, const std::string& statements) {
    folder.write("helpers.slang", kHelpers);
    return folder.write("shape.slang", fmt::format(R"(import isograd;
import helpers;
#define SMOOTH [Differentiable]
struct Blob : ISDF {{ float t = 1;
    SMOOTH float dist(float3 p) {{
        {}
        return length(p); }} }})",
                                                   statements));
}

} // namespace

TEST_CASE("a call that drops a derivative is refused by name") {
    const auto [statements, callee] = GENERATE(table<std::string, std::string>({
        {"p.x += wave(t);", "wave"},
        {"let w = 2 * wave(t); p.xz *= w;", "wave"},
        {"var q = moved(p); q[1] = 0; p = q;", "moved"},
        {"var q = moved(p); shift(q); p = q;", "moved"},
        {"float w[2] = { 1, wave(t) }; w[0] = p.x; p *= w[1];", "wave"},
        {"turn(p.xz, t);", "turn"},
        {"float h; split(t, h); p *= h;", "split"},
        {"p *= nearest(p).distance;", "nearest"},
        {"Sum sum = { 0 }; sum.add(t); p *= sum.total;", "add"},
        {"keep(t); p *= kept;", "keep"},
        {"float whole; p.y = modf(p.y, whole);", "modf"},
    }));
    INFO(statements);
    const test::TempFolder folder;
    CHECK_THROWS_WITH(test::context().compiler().reflect({writeShape(folder, statements)}),
                      Contains("shape.slang:6:") && (Contains(callee + "'") || Contains(callee + "`")) &&
                          Contains("mark that function"));
}

TEST_CASE("calls whose results need no derivative are left alone") {
    const test::TempFolder folder;
    CHECK_NOTHROW(test::context().compiler().reflect({writeShape(folder, R"(
        p.x += no_diff wave(t) + wave(1);
        let w = wave(t);
        if (w > 0) p.y = int(wave(p.x));
        uint state = 1;
        float3 place;
        int3 cell;
        corner(1, place);
        cellOf(p, cell);
        p.z += random(state) + place.x + cell.x;
        no_diff float h;
        no_diff split(t, h);
        Coordinates found = { p.xy, true, 0 };
        found.period = wave(t);)")}));
}

TEST_CASE("a crash names the function and its likely cause") {
    const auto [statements, cause] = GENERATE(table<std::string, std::string>({
        {"switch (int(x)) { case 0: x *= x; case 1: x *= 3; break; default: break; }", "`switch` that falls through"},
        {"[MaxIters(4)] for (int i = int(x); i < 4; ++i) x += sin(i * x);", "count from 0"},
        {"x = x % 0.5;", "`%` of floats; use fmod"},
        {"var pair = diffPair(x); bwd_diff(cube)(pair, 1); x = pair.d;", "a derivative of a derivative"},
    }));
    const test::TempFolder folder;
    const auto file = folder.write("crash.slang", fmt::format(R"(RWStructuredBuffer<float> result;
        [Differentiable] float outer(float x) {{ return faulty(x) * (int(x) % 2); }}
        [Differentiable] float cube(float x) {{ return x * x * x; }}
        [Differentiable] float faulty(float x) {{
            {}
            return x; }}
        [shader("compute")] [numthreads(1, 1, 1)]
        void run() {{ var pair = diffPair(result[0]); bwd_diff(outer)(pair, 1); result[0] = pair.d; }})",
                                                              statements));
    CHECK_THROWS_WITH(test::context().compiler().compile({.file = file}),
                      Contains("crash.slang:5:") && Contains("'faulty'") && Contains(cause));
}

TEST_CASE("a mistake that a macro repeats gives one message") {
    const test::TempFolder folder;
    const auto file = folder.write("twice.slang", "#define TWICE(x) x x\nvoid f() { TWICE(missing();) }");
    CHECK_THROWS_WITH(test::context().compiler().reflect({file}), Catch::Matches("[^^]*missing[^^]*\\^"));
}
