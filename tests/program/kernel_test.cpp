#include "isograd/error.h"
#include "program/kernel.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <glm/vec3.hpp>

#include <future>

using namespace isograd;
using Catch::Contains;

namespace {

CompileRequest source(const std::string& text) {
    return {.module = "probe", .generated = {{"probe", text}}};
}

/// Takes an argument in each way that a kernel can.
const CompileRequest kSum = source(R"(
    struct Offsets { float3 a; float b; float c; };
    struct Buffers { StructuredBuffer<float> input; };
    uniform float global;
    uniform Offsets offsets;
    ConstantBuffer<Offsets> block;
    cbuffer Old { float inOldBlock; }
    Buffers buffers;
    StructuredBuffer<float> neverRead;

    [shader("compute")] [numthreads(4, 1, 1)]
    void sum(uint3 id : SV_DispatchThreadID, uniform uint count, uniform bool negate, uniform RWStructuredBuffer<float> result)
    {
        if (id.x < count)
            result[id.x] += (negate ? -1 : 1) * (buffers.input[id.x] + global + offsets.a.z + offsets.c + block.b + inOldBlock);
    })");

} // namespace

TEST_CASE("a kernel takes its arguments by name") {
    Device& device = test::context().device();
    Kernel kernel(test::context(), kSum);
    const Buffer result(device, 6 * sizeof(float));
    kernel.bind("result", result).set("count", 5);
    CHECK_THROWS_WITH(kernel.run(5), Contains("'buffers.input', but nothing is bound"));

    kernel.bind("buffers.input", Buffer::from(device, std::array<float, 5>{1, 2, 3, 4, 5}));
    kernel.set("global", 10.0F).set("offsets", std::array<float, 5>{0, 0, 100, 0, 1000});
    kernel.set("block.b", 1e4F).set("inOldBlock", 1e5F).set("negate", true);
    CHECK(kernel.run(5) > 0);
    CHECK(result.download<float>() == std::vector<float>{-111111, -111112, -111113, -111114, -111115, 0});

    CHECK_NOTHROW(kernel.bind("neverRead", result));
    CHECK_NOTHROW(kernel.bind("absent", result, IfMissing::Ignore).set("absent", 1, IfMissing::Ignore));
    CHECK_THROWS_WITH(kernel.bind("reslut", result), Contains("did you mean 'result'?"));
    CHECK_THROWS_WITH(kernel.set("global", 1.0), Contains("float of 4 bytes, but was given 8"));
    CHECK_THROWS_AS(kernel.set("offsets", glm::vec3(0)), InputError);
}

TEST_CASE("each dispatch of a submit has its own arguments and sees the ones before") {
    Device& device = test::context().device();
    Kernel kernel(test::context(), kSum);
    const Buffer result(device, 260);
    kernel.bind("buffers.input", Buffer(device, 4)).set("count", 1);
    device.submit([&](Commands& commands) {
        for (int i = 0; i < 2000; ++i) // More than one pool of descriptors and one block of uniforms hold.
            kernel.bind("result", result.range(i % 2 == 0 ? 0 : 256, 4)).set("global", float(i)).dispatch(commands, 1);
    });
    CHECK(result.download<float>().front() == 999000);
    CHECK(result.download<float>().back() == 1000000);
}

TEST_CASE("a kernel can be made while another thread submits") {
    Device& device = test::context().device();
    auto made = std::async(std::launch::async, [] { return Kernel(test::context(), kSum); });
    Buffer buffer(device, 4);
    for (uint32_t i = 0; i < 100; ++i) {
        buffer.fill(i);
        REQUIRE(buffer.download<uint32_t>().front() == i);
    }
    CHECK_NOTHROW(made.get().bind("result", buffer));
}

TEST_CASE("what a device cannot run is refused") {
    const auto make = [](const std::string& text) { return Kernel(test::context(), source(text)); };
    CHECK_THROWS_WITH(make(R"([shader("compute")] [numthreads(64, 64, 1)] void run() {})"), Contains("4096 threads"));
    CHECK_THROWS_WITH(make(R"(Texture2D<float4> picture; RWStructuredBuffer<float4> result;
                              [shader("compute")] [numthreads(1, 1, 1)] void run() { result[0] = picture[0]; })"),
                      Contains("'picture' cannot be bound"));
    CHECK_THROWS_WITH(make(R"(RWStructuredBuffer<float4> result; [shader("compute")] [numthreads(1, 1, 1)]
                              void run(uniform float4 many[1000]) { result[0] = many[7]; })"),
                      Contains("16000 bytes of push constants"));
}

TEST_CASE("the library's cached modules give the same derivatives as its source") {
    CompileRequest request = source(R"(
        import isograd;
        typealias Shape = SmoothUnion<Twist<Box>, Translate<Sphere>>;
        [Differentiable] float measure(Shape shape, float3 p) { return shape.dist(p); }
        RWStructuredBuffer<float4> result;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run()
        {
            Shape shape = {};
            Twist<Box> twisted = {};
            shape.a = twisted;
            shape.a.shape.size = 1;
            shape.b.shape.radius = 0.6;
            shape.radius = 0.5;
            var shapePair = diffPair(shape);
            var point = diffPair(float3(0.7, 0.2, 0.1));
            bwd_diff(measure)(shapePair, point, 1);
            result[0] = float4(point.d, shapePair.d.b.shape.radius);
            result[1] = fwd_diff(measure)(diffPair(shape), diffPair(point.p, float3(1, 0, 0))).d;
        })");
    const test::TempFolder cache;
    // A copy of the library has no precompiled modules.
    std::filesystem::copy(test::sourcePath("slang"), cache / "library", std::filesystem::copy_options::recursive);
    Compiler compiler({.library = cache / "library", .cache = cache.path()});
    const auto derivatives = [&] {
        const Buffer result(test::context().device(), 8 * sizeof(float));
        Kernel(test::context(), compiler.compile(request)).bind("result", result).run(1);
        return result.download<float>();
    };
    const std::vector<float> fromSource = derivatives();
    request.generated["probe"] += "// A change, so that only the modules come from the cache.";
    CHECK_THAT(derivatives(), Catch::Approx(fromSource));
    CHECK(compiler.compilations() == 2);
    CHECK(fromSource[3] < 0);
    CHECK(fromSource[4] == Approx(fromSource[0]));
}
