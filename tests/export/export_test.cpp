// Exported code is compiled on its own, run on the device, and held against the field that the mesher sees.

#include "export/export.h"
#include "io/load.h"
#include "mesh/scene_field.h"
#include "platform/files.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>

#include <random>
#include <set>

using namespace isograd;
using Catch::Contains;
using Words = std::vector<std::string>;

namespace {

constexpr uint32_t kPoints = 500;

const std::vector<glm::vec3>& points() {
    static const std::vector<glm::vec3> all = [] {
        std::mt19937 random(1);
        std::uniform_real_distribution<float> coordinate(-1, 1);
        std::vector<glm::vec3> result(kPoints);
        for (glm::vec3& point : result)
            point = {coordinate(random), coordinate(random), coordinate(random)};
        return result;
    }();
    return all;
}

struct Exporter {
    std::string code(const ExportOptions& options) const {
        return exportScene(test::context().compiler(), scene, options);
    }

    /// Runs glslangValidator, and returns the SPIR-V if the options ask for any.
    std::vector<uint32_t> validate(const std::string& file, const std::string& text, Words options = {}) const {
        folder.write("out.spv", "");
        options.insert(options.begin(), {"glslangValidator", folder.write(file, text)});
        const test::RunResult result = test::runProgram(options, {folder.path()});
        INFO(result.out << result.err);
        REQUIRE(result.status == 0);
        const std::string bytes = readFile(folder / "out.spv");
        std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
        std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
        return words;
    }

    /// Compiles a shader whose one buffer has binding 0, with no help from Slang.
    Kernel outsideKernel(const std::string& file, const std::string& text, Words options = {}) const {
        options.insert(options.end(), {"-V", "-o", "out.spv"});
        return {test::context(),
                CompiledKernel{.spirv = validate(file, text, options), .parameters = {{.name = "values"}}}};
    }

    /// The kernel turns each point into a float4.
    static std::vector<glm::vec4> evaluate(Kernel kernel) {
        std::vector<glm::vec4> padded;
        for (const glm::vec3& point : points())
            padded.emplace_back(point, 0);
        const Buffer values = Buffer::from(test::context().device(), padded);
        kernel.bind("values", values).run(kPoints);
        return values.download<glm::vec4>();
    }

    std::vector<glm::vec4> evaluateGlsl(const std::string& functions, const std::string& expression) const {
        return evaluate(outsideKernel("probe.comp", "#version 450\n" + functions + R"(
            layout(std430, binding = 0) buffer Values { vec4 values[]; };
            void main() { vec3 p = values[gl_GlobalInvocationID.x].xyz; values[gl_GlobalInvocationID.x] = )" +
                                                        expression + "; }"));
    }

    std::vector<FieldSample> field(const std::vector<size_t>& objects) const {
        const Program program(test::context(), scene);
        SceneField sceneField(program);
        sceneField.choose(objects, 100);
        return sceneField.samples(points());
    }

    /// Each answer is a gradient and a distance.
    void checkAgainstField(const std::vector<glm::vec4>& answers,
                           const std::vector<size_t>& objects = {0, 1, 2}) const {
        const std::vector<FieldSample> expected = field(objects);
        for (uint32_t i = 0; i < kPoints; ++i) {
            REQUIRE(answers[i].w == Approx(expected[i].distance).margin(1e-6));
            REQUIRE(glm::distance(glm::vec3(answers[i]), expected[i].gradient) < 1e-4F);
        }
    }

    test::TempFolder folder;
    Scene scene = loadScene(test::context().compiler(), {test::sourcePath("tests/export/shapes.toml")});
};

} // namespace

TEST_CASE_METHOD(Exporter, "exported GLSL has the scene's distances, gradients and objects") {
    // Two exports share the shader.
    const std::string functions = code({}) + code({.object = "blend", .name = "blend"});
    const std::vector<glm::vec4> whole = evaluateGlsl(functions, "vec4(sceneGradient(p), sceneDistance(p))");
    const std::vector<glm::vec4> blend = evaluateGlsl(functions, "vec4(blendGradient(p), blendDistance(p))");
    checkAgainstField(whole);
    checkAgainstField(blend, {2});

    const std::vector<glm::vec4> normals = evaluateGlsl(functions, "vec4(sceneNormal(p), sceneObject(p))");
    std::set<float> objects;
    for (uint32_t i = 0; i < kPoints; ++i) {
        REQUIRE(glm::distance(glm::vec3(normals[i]), glm::normalize(glm::vec3(whole[i]))) < 1e-5F);
        REQUIRE((normals[i].w == 2) == (blend[i].w - whole[i].w < 1e-6F));
        objects.insert(normals[i].w);
    }
    CHECK(objects == std::set<float>{0, 1, 2});
}

TEST_CASE_METHOD(Exporter, "exported HLSL has the scene's distances and gradients") {
    checkAgainstField(evaluate(outsideKernel("probe.comp", code({.language = Language::Hlsl}) + R"(
        RWStructuredBuffer<float4> values : register(u0);
        [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID)
        { float3 p = values[id.x].xyz; values[id.x] = float4(sceneGradient(p), sceneDistance(p)); })",
                                             {"-D", "-e", "main"})));
}

TEST_CASE_METHOD(Exporter, "exported Slang can be imported and differentiated") {
    folder.write("exported.slang", code({.language = Language::Slang}));
    const auto file = folder.write("probe.slang", R"(import exported;
        RWStructuredBuffer<float4> values;
        float plain(float3 p) { return sceneDistance(p); }
        [Differentiable] float doubled(float3 p) { return 2 * sceneDistance(p); }
        [shader("compute")] [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID)
        {
            var p = diffPair(values[id.x].xyz);
            bwd_diff(doubled)(p, 0.5);
            values[id.x] = float4(p.d.xy, fwd_diff(doubled)(diffPair(p.p, float3(0, 0, 0.5))).d, plain(p.p));
        })");
    checkAgainstField(evaluate({test::context(), CompileRequest{.file = file}}));
}

TEST_CASE_METHOD(Exporter, "the code for Shadertoy is valid in WebGL 2, and draws the shapes") {
    const std::string image = "const vec3 iResolution = vec3(2, 2, 1); const vec4 iMouse = vec4(0);\n" +
                              code({.object = "floor", .isForShadertoy = true}) +
                              "vec4 shade(vec2 at) { vec4 color; mainImage(color, at); return color; }\n";
    // Repeat chooses among integers, which GLSL ES cannot do with `mix`.
    const Override repeated{"objects.floor.shape", "{ type = 'Repeat', shape.type = 'Sphere' }"};
    scene = loadScene(test::context().compiler(), {scene.file, {}, {repeated}});
    const std::string webgl = "#version 300 es\nprecision highp float;\nprecision highp int;\n";
    validate("image.frag", webgl + image + code({.name = "all"}) + "out vec4 o; void main() { o = shade(vec2(0)); }");

    // The default camera looks down by 20.6 degrees, with a field of 45: the horizon is at a height of 0.905.
    const std::vector<glm::vec4> colors = evaluateGlsl(image, "shade(p.xy + 1.0)");
    for (uint32_t i = 0; i < kPoints; ++i) {
        if (std::abs(points()[i].y - 0.89F) > 0.03F)
            REQUIRE((colors[i].b > colors[i].r) == (points()[i].y > 0.89F));
    }
}

TEST_CASE_METHOD(Exporter, "exported Metal and WGSL have the functions, and no entry point or binding") {
    CHECK_THAT(code({.language = Language::Metal}), Contains("float sceneDistance(float3 ") &&
                                                        Contains("float3 sceneNormal(float3 ") &&
                                                        Contains("using namespace metal;") && !Contains("[["));
    CHECK_THAT(code({.language = Language::Wgsl}),
               Contains("fn sceneDistance(") && Contains("fn sceneNormal(") && !Contains("@") && !Contains("\u2028"));
}

TEST_CASE_METHOD(Exporter, "the library compiles for other hosts, and brings no bindings") {
    const auto [target, binding] = GENERATE(table<Target, std::string>({{Target::Hlsl, "register("},
                                                                        {Target::Glsl, "binding ="},
                                                                        {Target::Metal, "[[buffer("},
                                                                        {Target::Wgsl, "@binding("}}));
    const CompileRequest request{.file = test::sourcePath("tests/export/own_kernel.slang"), .target = target};
    const std::string text = test::context().compiler().compile(request).text;
    CHECK_THAT(text, Contains("Torus_dist") && Contains("Checker_") && Contains(binding));
    CHECK(text.find(binding) == text.rfind(binding));
    if (target == Target::Glsl)
        CHECK_FALSE(validate("own.comp", text, {"-V", "-o", "out.spv"}).empty());
}

TEST_CASE_METHOD(Exporter, "the command writes a file with no device, or says why not") {
    const auto module = folder.write("picture.slang", R"(import isograd;
        struct Relief : ISDF { no_diff Image heights; [Differentiable] float dist(float3 p) { return p.y; } })");
    const std::string before = readFile(module);
    folder.write("relief.toml", "modules = ['picture.slang']\nobjects.a.shape = { type = 'Relief', heights = '" +
                                    test::sourcePath("tests/image/files/grey.png").string() + "' }");
    const auto run = [&](Words arguments) {
        arguments.insert(arguments.begin(), "export");
        return test::runIsograd(arguments, {folder.path(), {{"VK_ICD_FILENAMES", "absent.json"}}});
    };
    REQUIRE(run({"Sphere", "--set", "objects.subject.shape.radius=0.625", "-o", "ball.GLSL"}).status == 0);
    CHECK_THAT(readFile(folder / "ball.GLSL"), Contains("0.625") && !Contains("floor"));

    for (const auto& [arguments, message] : std::vector<std::pair<Words, std::string>>{
             {{"Sphere", "-o", "a.txt"}, "use .glsl"},
             {{"Sphere", "-o", "a.hlsl", "--shadertoy"}, "write a .glsl"},
             {{"Sphere", "-o", "a.glsl", "--name", "a b"}, "--name: expected"},
             {{"Sphere", "-o", "a.glsl", "--object", "subjet"}, "did you mean 'subject'?"},
             {{"relief.toml", "-o", "a.glsl"}, "relief.toml:2: objects.a: the shape reads an image"},
             {{"relief.toml", "-o", "picture.slang"}, "would replace the input"}}) {
        const test::RunResult result = run(arguments);
        CHECK(result.status == 2);
        CHECK_THAT(result.err, Contains(message));
    }
    CHECK(readFile(module) == before);
}
