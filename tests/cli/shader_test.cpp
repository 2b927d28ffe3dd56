#include "image/image_file.h"
#include "platform/files.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <future>

using namespace isograd;
using Catch::Contains;
using Words = std::vector<std::string>;

namespace {

constexpr const char* kShader = R"(RWTexture2D<float4> result;
uniform float4 _TexelSize;
uniform float _Time;

[shader("compute")] [numthreads(8, 8, 1)]
void paint(uint3 id : SV_DispatchThreadID)
{
    result[id.xy] = float4(id.x + _TexelSize.z, id.y, _Time / _Time * _Time, 1);
}
)";

struct Shader {
    test::RunResult run(Words arguments, std::map<std::string, std::string> environment = {}) const {
        arguments.insert(arguments.begin(), {"shader", "my shadér.slang"});
        return test::runIsograd(arguments, {folder.path(), std::move(environment)});
    }

    test::TempFolder folder;
    std::filesystem::path file = folder.write("my shadér.slang", kShader);
};

} // namespace

TEST_CASE_METHOD(Shader, "a shader's picture is whole and the right way up") {
    const auto [width, height] = GENERATE(table<int, int>({{1, 1}, {7, 5}, {65, 33}}));
    const std::string size = std::to_string(width) + "x" + std::to_string(height);
    const test::RunResult result = run({"-o", "out.EXR", "--size", size, "--time", "-2", "--repeat", "3", "--json"});
    REQUIRE(result.status == 0);

    Image expected(width, height);
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            expected.at(x, y) = {x + width, height - 1 - y, -2, 1};
    CHECK(readImage(folder / "out.EXR").image == expected);

    const auto report = nlohmann::json::parse(result.out);
    CHECK(report.at("device") == test::context().device().info().name);
    CHECK(report.at("gpu_seconds") > 0);
    CHECK(report.at("compile_seconds") > 0);
    CHECK(report.at("bad_samples") == 0);
}

TEST_CASE_METHOD(Shader, "PNG is sRGB-encoded unless the shader has done that") {
    const auto blue = [&] { return readImage(folder / "my shadér.png", Transfer::Linear).image.at(0, 0).b; };
    REQUIRE(run({"--size", "2x2", "--time", "0.5"}).status == 0);
    CHECK(blue() == Approx(0.735).margin(0.003));
    REQUIRE(run({"--size", "2x2", "--time", "0.5", "--encoded"}).status == 0);
    CHECK(blue() == Approx(0.5).margin(0.003));
}

TEST_CASE_METHOD(Shader, "pixels that are not finite are counted") {
    CHECK(nlohmann::json::parse(run({"--size", "3x2", "--time", "1e300", "--json"}).out).at("bad_samples") == 6);
}

TEST_CASE_METHOD(Shader, "bad usage gets status 2 and says what is valid") {
    const auto [arguments, message] =
        GENERATE(table<Words, std::string>({{{"--size", "64"}, "such as 640x360"},
                                            {{"--size", "0x4"}, "such as 640x360"},
                                            {{"--size", "99999x99999"}, "99999"},
                                            {{"--time", "nan"}, "--time: expected a number"},
                                            {{"--repeat", "0"}, "from 1 to 100000"},
                                            {{"--sise", "4x4"}, "did you mean '--size'?"},
                                            {{"--entry", "pant"}, "did you mean 'paint'?"},
                                            {{"--device", "77"}, "no device '77'"},
                                            {{"-o", "out.xyz"}, "out.xyz"},
                                            {{"-o", "absent/out.png"}, "folder does not exist"}}));
    const test::RunResult result = run(arguments);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, Contains(message));
}

TEST_CASE_METHOD(Shader, "a Slang error names the file as it was typed") {
    writeFile(file, std::string(kShader) + "float broken() { return absent; }");
    const test::RunResult result = run({});
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Contains("error: my shadér.slang:10: undefined identifier 'absent'"));
}

TEST_CASE_METHOD(Shader, "a failing device gets status 3 and leaves the old picture") {
    const auto [call, message] = GENERATE(table<std::string, std::string>(
        {{"vkQueueSubmit", "the device was lost"}, {"vkAllocateMemory", "the device ran out of memory"}}));
    const auto old = folder.write("out.png", "old");
    const test::RunResult result =
        run({"-o", "out.png"}, {{"ISOGRAD_VALIDATE", "0"},
                                {"VK_LAYER_PATH", test::buildPath("tests/cli/failing_layer")},
                                {"VK_INSTANCE_LAYERS", "VK_LAYER_ISOGRAD_failing"},
                                {"FAILING_LAYER_CALL", call}});
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains(message));
    CHECK(readFile(old) == "old");
}

TEST_CASE_METHOD(Shader, "a write that the disk refuses gets status 3 and leaves the old picture") {
    // A limit on file size fails a write halfway as a full disk does, and needs no privileges.
    const auto old = folder.write("out.pfm", "old");
    const test::RunResult result = test::runProgram(
        {"prlimit", "--fsize=1000000", test::buildPath("isograd"), "shader", file, "-o", old, "--size", "400x400"});
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("out.pfm: cannot be written"));
    CHECK(readFile(old) == "old");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 2);
}

TEST_CASE_METHOD(Shader, "two processes fill one cache at once") {
    const auto paint = [&](const std::string& output) {
        return run({"-o", output, "--size", "4x4", "--time", "1"}, {{"XDG_CACHE_HOME", folder / "cache"}}).status;
    };
    auto other = std::async(std::launch::async, paint, "a.pfm");
    CHECK(paint("b.pfm") == 0);
    CHECK(other.get() == 0);
    CHECK(readFile(folder / "a.pfm") == readFile(folder / "b.pfm"));
}
