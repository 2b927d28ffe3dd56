#include "isograd/error.h"
#include "support/support.h"

#include <catch2/catch.hpp>

using namespace isograd;
using Catch::Contains;
using Form = FieldType::Form;
using Names = std::vector<std::string>;

namespace {

constexpr const char* kShapes = R"(import isograd;

/// A ball.
/// With two lines.
struct Ball : ISDF
{
    /// Half its width.
    [Range(0.1, 2)] [Limits(-1, 1e30)]
    float radius = 0.5;
    no_diff float3 centre = float3(0, 1, 2); ///< Where it is; or "{".
    [LengthIn("count")] float2 points[3] = { float2(1), float2(2), float2(3) };
    int count = 2, spare;
    bool hollow;
    static const uint kSteps = 4;
    no_diff float3x3 turn;

    [Differentiable]
    float dist(float3 p) { return norm(p - centre) - radius; }
}

struct Pair<A : ISDF, B : ISDF> : ISDF
{
    A a;
    B b;

    __init(A first, B second) { a = first; b = second; }

    [Differentiable]
    float dist(float3 p) { return min(a.dist(p), b.dist(p)); }
};

static const int kFew = 2;
struct Row<let N : int> { float values[N]; };

struct Holder<T : ISDF>
{
    float few[kFew + 1];
    Row<2> row;
    Pair<Ball, T> pair;
}
)";

std::string shapeCalled(const std::string& name) {
    return "import isograd; static const float kPi = 3;\nstruct " + name +
           " : ISDF { [Differentiable] float dist(float3 p) { return kPi; } }\n";
}

} // namespace

TEST_CASE("reflection describes a user's structs") {
    const test::TempFolder folder;
    const auto file = folder.write("my shapes é.SLANG", kShapes);
    const Catalog catalog = test::context().compiler().reflect({file});

    REQUIRE(catalog.find("Ball") != nullptr);
    const TypeInfo& ball = *catalog.find("Ball");
    CHECK(ball.kind == TypeKind::Shape);
    CHECK(ball.isUser);
    CHECK(ball.file == file);
    CHECK(ball.line == 5);
    CHECK(ball.doc == "A ball.\nWith two lines.");
    CHECK(ball.methods == Names{"dist"});
    CHECK_FALSE(ball.hasConstructor);
    REQUIRE(ball.fields.size() == 8);

    const FieldInfo& radius = *ball.field("radius");
    CHECK(radius.doc == "Half its width.");
    CHECK(radius.line == 9);
    CHECK(radius.initializer == "0.5");
    CHECK(radius.attribute("Range")->numbers == std::vector{0.1F, 2.0F});
    CHECK(radius.attribute("Limits")->numbers == std::vector{-1.0F, 1e30F});
    CHECK_FALSE(radius.isNoDiff);

    const FieldInfo& centre = *ball.field("centre");
    CHECK(centre.doc == "Where it is; or \"{\".");
    CHECK(centre.initializer == "float3(0, 1, 2)");
    CHECK(centre.type.form == Form::Numeric);
    CHECK(centre.type.components == 3);
    CHECK(centre.isNoDiff);

    const FieldInfo& points = *ball.field("points");
    CHECK(points.type.name == "float2");
    CHECK(points.type.arrayLength == 3);
    CHECK(points.initializer == "{ float2(1), float2(2), float2(3) }");
    CHECK(points.attribute("LengthIn")->strings == Names{"count"});

    CHECK(ball.field("count")->initializer == "2");
    CHECK(ball.field("spare")->type.scalar == ScalarKind::Int);
    CHECK(ball.field("hollow")->type.scalar == ScalarKind::Bool);
    CHECK(ball.field("kSteps")->isStatic);
    CHECK(ball.field("kSteps")->isConst);
    CHECK(ball.field("turn")->type.form == Form::Other);

    const TypeInfo& pair = *catalog.find("Pair");
    CHECK(pair.kind == TypeKind::Shape);
    CHECK(pair.hasConstructor);
    REQUIRE(pair.parameters.size() == 2);
    CHECK(pair.parameters[1].name == "B");
    CHECK(pair.parameters[1].constraints == Names{"ISDF"});
    CHECK(pair.parameters[1].kind == TypeKind::Shape);
    CHECK(pair.field("b")->type.form == Form::Parameter);

    CHECK(catalog.find("Holder")->kind == TypeKind::Plain);
    CHECK(catalog.find("Holder")->field("few")->type.arrayLength == 3);
    CHECK(catalog.find("Holder")->field("row")->type.form == Form::Other);
    CHECK(catalog.find("Row")->parameters.at(0).isValue);
    const FieldType& held = catalog.find("Holder")->field("pair")->type;
    CHECK(held.form == Form::Struct);
    CHECK(held.name == "Pair");
    REQUIRE(held.arguments.size() == 2);
    CHECK(held.arguments[0].name == "Ball");
    CHECK(held.arguments[1].form == Form::Parameter);
}

TEST_CASE("reflection finds the library's types") {
    const Catalog catalog = test::context().compiler().reflect();
    REQUIRE(catalog.find("Diffuse") != nullptr);
    CHECK(catalog.find("Diffuse")->kind == TypeKind::Material);
    CHECK(catalog.find("Checker")->kind == TypeKind::Texture);
    CHECK(catalog.find("PointLight")->kind == TypeKind::Light);
    CHECK(catalog.find("UniformSky")->kind == TypeKind::Environment);
    for (const TypeInfo& type : catalog.types) {
        CHECK_FALSE(type.isUser);
        CHECK(std::count(catalog.files.begin(), catalog.files.end(), type.file) == 1);
    }
}

TEST_CASE("a user's type hides the library's, also in the modules that import it") {
    const test::TempFolder folder;
    const std::vector modules = {
        folder.write("outer.slang", "import isograd;\nimport inner_shape;\nstruct Outer { Diffuse inner; }\n"),
        folder.write("inner_shape.slang", shapeCalled("Diffuse"))};
    const Catalog catalog = test::context().compiler().reflect(modules);

    const TypeInfo& mine = *catalog.find("Diffuse");
    CHECK(mine.isUser);
    CHECK(mine.kind == TypeKind::Shape);
    CHECK(mine.line == 2);
    CHECK(catalog.findBySlangName("Diffuse")->isHidden);
    CHECK(catalog.find("Outer")->field("inner")->type.slangName == mine.slangName);

    const std::string kernel = "import isograd;\nimport " + catalog.userImports[0] + ";\nimport " +
                               catalog.userImports[1] +
                               ";\nRWStructuredBuffer<float> result;\n[shader(\"compute\")] [numthreads(1, 1, 1)]\n"
                               "void run() { Outer outer = {}; " +
                               mine.slangName + " shape = outer.inner; result[0] = shape.dist(0); }\n";
    const CompileRequest request = {.module = "probe", .userModules = modules, .generated = {{"probe", kernel}}};
    CHECK_FALSE(test::context().compiler().compile(request).spirv.empty());
}

TEST_CASE("two user modules may not define one name") {
    const test::TempFolder folder;
    const std::vector modules = {folder.write("a.slang", shapeCalled("Twin")),
                                 folder.write("b.slang", shapeCalled("Twin"))};
    CHECK_THROWS_WITH(test::context().compiler().reflect(modules),
                      Contains("b.slang:2: 'Twin' is already defined at") && Contains("a.slang:2"));
}

TEST_CASE("a missing [Differentiable] gets a hint, at the user's own line") {
    const test::TempFolder folder;
    const auto file = folder.write("flat.slang", "\xEF\xBB\xBFimport isograd;\r\nstruct Diffuse : ISDF\r\n{\r\n"
                                                 "    float dist(float3 p) { return p.y; }\r\n}\r\n");
    CHECK_THROWS_WITH(test::context().compiler().reflect({file}), Catch::StartsWith(file.string() + ":4:") &&
                                                                      Contains("[Differentiable]") &&
                                                                      !Contains("isograd_user"));
}
