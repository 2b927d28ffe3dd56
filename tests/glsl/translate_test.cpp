// What is found in a shader, with no device. tests/shaders holds the results against GLSL's meaning.

#include "base/text.h"
#include "glsl/translate.h"
#include "isograd/error.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <regex>

namespace isograd::test {
namespace {

using Catch::Contains;
using Names = std::vector<std::string>;

/// A `mainImage` that marches this expression of `p`.
std::string marching(const std::string& distance) {
    return "\nvoid mainImage(out vec4 color, vec2 at) { vec3 p = vec3(at, -3); for (int i = 0; i < 9; i++) { float d "
           "= " +
           distance + "; if (d < .01) break; p.z += d; } color = vec4(p, 1); }\n";
}

std::string translated(const std::string& code, const std::string& function = "", const std::string& name = "a.glsl") {
    const TempFolder folder;
    return glsl::translateField(ShaderFile(folder.write(name, code)), function, "A");
}

std::string pictureOf(const std::string& code, const std::string& name = "a.glsl") {
    const TempFolder folder;
    return glsl::translatePicture(ShaderFile(folder.write(name, code)));
}

Names matchesIn(const std::string& text, const char* pattern) {
    const std::regex expression(pattern);
    return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

std::string functionOf(const std::string& code, const std::string& name = "a.glsl") {
    return matchesIn(translated(code, "", name), "function `(\\w+)`").at(0);
}

Names constantsOf(const std::string& code) {
    return matchesIn(translated(code), "WrittenAt.* (\\w+ \\w+ = .*);");
}

std::string exportOf(const std::vector<std::pair<std::string, std::string>>& passes, const std::string& input = "") {
    nlohmann::json list;
    for (const auto& [type, code] : passes) {
        list.push_back({{"type", type}, {"name", type == "buffer" ? "Buffer A" : ""}, {"code", code}});
        if (!input.empty())
            list.back()["inputs"].push_back({{"type", input}, {"channel", 0}});
    }
    return nlohmann::json({{"renderpass", list}}).dump();
}

const std::string kBall = "float ball(vec3 p) { return length(p) - 1.; }\n";

TEST_CASE("a macro's text may touch its name") {
    CHECK(constantsOf("#define R.5\n#define DOWN-1.\n#define ON+\n#ifdef ON\nfloat map(vec3 p) { return p.y * R ON "
                      "DOWN; }\n#endif" +
                      marching("map(p)")) == Names{"float R = 0.5", "float DOWN = -1.0"});
}

TEST_CASE("the field is the function that is marched, whatever its name") {
    const std::string noise = "float noise(vec3 p) { return sin(p.x); }\n";
    CHECK(functionOf(kBall + noise + marching("ball(p)")) == "ball");
    CHECK(functionOf(kBall + "float map(vec3 p) { return 1.; }" + marching("ball(p)")) == "ball");
    // It has a loop of its own that moves its point.
    CHECK(functionOf(noise + "float f(vec3 p) { for (int i = 0; i < 3; i++) p += noise(p); return p.y; }" +
                     marching("f(p)")) == "f");
    CHECK(functionOf(kBall + "void f(vec3 p, out float d) { d = ball(p); }" + marching("0.; f(p, d)")) == "f");
    // A path tracer's bounces feed normals and hits back too.
    CHECK(functionOf(kBall + R"(
        vec3 normal(vec3 p) { return normalize(vec3(ball(p + .1), ball(p), 1)); }
        float trace(vec3 ro, vec3 rd) { float t; for (int i; i < 9; i++) t += ball(ro + t * rd); return t; }
        void mainImage(out vec4 c, vec2 at) {
            vec3 ro, rd = vec3(at, 1);
            for (int i; i < 3; i++) { ro += rd * trace(ro, rd); ro.y += normal(ro).y; }
            c.rgb = ro;
        })") == "ball");
    CHECK(functionOf(kBall + "float sdf(vec3 p) { return ball(p); }") == "sdf");
}

TEST_CASE("an unclear case lists the candidates, and a name settles it") {
    const std::string two = kBall + "float wall(vec3 p) { return p.x; }" + marching("min(ball(p), wall(p))");
    CHECK_THROWS_WITH(translated(two), Contains("--function") && Contains("ball (") && Contains("a.glsl:2)"));
    CHECK_THAT(translated(two, "wall"), Contains("`wall`"));
    CHECK_THROWS_WITH(translated(two, "wal"), Contains("no function 'wal'") && Contains("wall ("));
    CHECK_THROWS_WITH(translated("void mainImage(out vec4 c, vec2 at) { c = vec4(1); }"),
                      Contains("no distance function"));
    CHECK_THROWS_WITH(translated(R"(float map(vec3 p) { return 1. - p.y; }
        void mainImage(out vec4 c, vec2 at) { for (float t; t < 9.; t++) c += map(vec3(at, t)); })"),
                      Contains("sampled but not marched"));
    CHECK_THROWS_WITH(translated("float map(vec3 p) { return sin(p.x); }" + marching("p.y - map(p)")),
                      Contains("gives a height"));
    CHECK_THROWS_WITH(translated("float scene(vec3 ro, vec3 rd) { return -ro.y / rd.y; }"),
                      Contains("marches no function"));
}

TEST_CASE("a field is found although its ray is bent, or it is given that ray") {
    CHECK(functionOf(kBall + R"(void mainImage(out vec4 c, vec2 at) {
        float t = 0.;
        for (int i = 0; i < 9; i++) { vec3 p = vec3(at, t); t += ball(vec3(p.x, p.y - sin(t), p.z)); }
        c = vec4(t); })") == "ball");
    CHECK(functionOf("float sdf(vec3 ro, vec3 rd) { return length(ro) - 1.; }" + marching("sdf(p, vec3(0, 0, 1))")) ==
          "sdf");
}

TEST_CASE("constants that the field uses are parameters, unless the code's form depends on them") {
    CHECK(constantsOf(R"(
        #define RADIUS .5 // of the ball
        #define THIRD (1. / 3.)
        #define HALF 1. / 2.
        #define TWICE (2. * RADIUS)
        #define COUNT 3
        #define LAYERS 2.
        #define SIZE 2
        #define MODE 1
        #define SIDES -4
        #define UNUSED 7.
        #define BAILOUT 9.
        #define TINT vec3(1, 0, 0)
        const highp vec2 AT = vec2(1), BY = AT * RADIUS;
        const int WIDE = SIZE + 1;
        float loose = 2., glow = 0.;
        #if MODE == 1
        float map(vec3 p) {
            float all[WIDE];
            for (int i = 0; i < COUNT; i++) all[i] = p.x * THIRD / HALF;
            for (float i = 0.; i < LAYERS && length(p) < BAILOUT; i++) p *= loose;
            glow += 1.;
            return all[1] + TWICE + BY.x * float(SIDES * MODE) + p.y + glow;
        }
        #endif)" + marching("map(p); color.rgb = TINT")) == Names{"float RADIUS = 0.5", "float THIRD = 0.33333334",
                                                                  "int SIDES = -4", "float BAILOUT = 9.0",
                                                                  "float2 AT = float2(1.0, 1.0)", "float loose = 2.0"});
    CHECK(constantsOf("#define R 1.\nconst float a = R;\n#undef R\n#define R 2.\nconst float dist = 3.;\n"
                      "float map(vec3 p) { return p.x * a - R * dist; }") ==
          Names{"float R = 1.0", "float R_ = 2.0", "float dist_ = 3.0"});
}

TEST_CASE("errors point at the user's own line") {
    const std::string wrong = "// one\n#define A \\\n 1.\nfloat map(vec3 p) {\n    return lenght(p);\n}";
    CHECK_THROWS_WITH(translated(wrong), Contains("a.glsl:5: 'lenght'") && Contains("\n    return lenght(p);"));
    CHECK_THROWS_WITH(translated(replaceAll(wrong, "\n", "\r\n")), Contains("a.glsl:5:"));
    CHECK_THROWS_WITH(translated(exportOf({{"image", wrong}, {"common", "\n\n"}}), "", "a.json"),
                      Contains("a.json: image:5:"));
    CHECK_THROWS_WITH(translated(exportOf({{"image", kBall}, {"common", wrong}}), "", "a.json"),
                      Contains("a.json: common:5:"));
    CHECK_THROWS_WITH(translated("\nfloat map(vec3 p) {\nreturn fwidth(p.x); }"),
                      Contains("a.glsl:3: the field depends on dFdx"));
    CHECK_THROWS_WITH(translated("#error no\n"), Contains("a.glsl:1:"));
    CHECK_THROWS_WITH(translated(" \n"), Contains("empty"));
    CHECK_THROWS_WITH(translated("{\"a\": 1}", "", "a.json"), Contains("renderpass"));
    CHECK_THROWS_WITH(translated("{\"renderpass\": [", "", "a.json"), Contains("no export"));
}

TEST_CASE("code that is cut short anywhere is refused, or is whole") {
    const std::string code = "#define R(a) (a)\nstruct S { float d[2]; }; uniform vec2 u; const float k = 2.;\n"
                             "float map(vec3 p) { S s; float a[2], b; return R(k) + s.d[0] + a[1] + b + u.x; }";
    for (size_t length = 1; length < code.size(); length += 2)
        CHECK_THROWS_AS(translated(code.substr(0, length)), InputError);
    CHECK(functionOf(code) == "map");
}

TEST_CASE("files as they are saved and pasted give the same field") {
    const std::string plain = "// a\n#define R 2.\nfloat map(vec3 p) { return length(p) - R; }" + marching("map(p)");
    for (const std::string& code :
         {"\xEF\xBB\xBF" + plain, replaceAll(plain, "\n", "\r\n"), replaceAll(plain, "\n", "\r"),
          replaceAll(plain, "// a", "// caf\xE9"), replaceAll(plain, " - ", "\xC2\xA0-\xC2\xA0"),
          "#version 300 es\nprecision highp float;\nuniform float iTime;\n" + plain})
        CHECK(constantsOf(code) == Names{"float R = 2.0"});
    const std::string exported =
        exportOf({{"image", "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, at); }"},
                  {"buffer", marching("ball(p)")},
                  {"common", kBall}});
    for (const std::string& code : {exported, "[" + exported + "]", "{\"Shader\": " + exported + "}"})
        CHECK(functionOf(code, "a.json") == "ball");
}

TEST_CASE("what WebGL takes, and glslang alone does not") {
    CHECK(functionOf(R"(
        #define NOTHING(a) a
        #ifndef A && B
        #endif A
        const mat2 kBack = inverse(mat2(2));
        const float kMost = intBitsToFloat(0x7f7fffff);
        struct Ray { float length; };
        float round(float x) { return floor(x + .5); }
        float map(vec3 p) { Ray buffer = Ray(round(p.x)); return NOTHING() min(buffer.length * kBack[0].x, kMost); })") ==
          "map");
}

TEST_CASE("a picture needs a single pass") {
    const std::string image = "void mainImage(out vec4 c, vec2 at) { c = vec4(1); }";
    CHECK_THAT(pictureOf(image), Contains("paint("));
    CHECK_THROWS_WITH(pictureOf(exportOf({{"image", image}, {"buffer", image}}), "a.json"),
                      Contains("several passes (Buffer A"));
    CHECK_THROWS_WITH(pictureOf("vec2 mainSound(int i, float t) { return vec2(t); }"), Contains("sound"));
    CHECK_THROWS_WITH(pictureOf(kBall), Contains("no mainImage"));
}

TEST_CASE("a channel that another pass feeds says so") {
    const std::string code = "float map(vec3 p) { return p.y - texture(iChannel0, p.xz).x; }";
    CHECK_THAT(translated(exportOf({{"image", code}}, "texture"), "", "a.json"), !Contains("another pass"));
    CHECK_THAT(translated(exportOf({{"image", code}}, "buffer"), "", "a.json"), Contains("another pass"));
}

} // namespace
} // namespace isograd::test
