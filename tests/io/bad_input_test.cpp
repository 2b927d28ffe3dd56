#include "base/text.h"
#include "io/document.h"
#include "isograd/error.h"
#include "scene_support.h"

#include <random>

using namespace isograd;
using namespace isograd::test;
using Catch::Contains;
using Catch::StartsWith;

namespace {

const std::string kBall = "[objects.ball]\nshape = { type = 'Sphere' }\n";

std::string repeated(const std::string& text, size_t count) {
    return join(std::vector(count, text), "");
}

} // namespace

TEST_CASE("bad input is named by its file, line and path") {
    const std::pair<std::string, std::string> cases[] = {
        {"format = 1\n[objects.ball\n", "scene.toml:2: invalid TOML"},
        {"a = 1\na = 2", "scene.toml:2: invalid TOML"},
        {"# caf\xE9 au lait\n", "scene.toml:1: invalid TOML"},
        {"format = 2", "scene.toml:1: format: this version of isograd reads format 1"},
        {"\n[objcts.ball]", "scene.toml:2: unknown key 'objcts'; did you mean 'objects'?"},
        {"[render]\nsample = 4", "scene.toml:2: render: unknown key 'sample'; did you mean 'samples'?"},
        {"[render]\nfiltering = 'neighbors'",
         "scene.toml:2: render.filtering: unknown value 'neighbors'; did you mean 'neighbours'?"},
        {"[render]\nsamples = 0", "scene.toml:2: render.samples: expected a whole number from 1 to"},
        {"[render]\nsize = [0, 5]", "scene.toml:2: render.size.0: expected a whole number from 1 to 16384, not 0"},
        {"[render]\nsize = [16384, 16384]", "scene.toml:2: render.size: a picture may have at most 33554432 pixels"},
        {"[objects.ball.shape]\ntype = 'Sphere'\nraduis = 1",
         "scene.toml:3: objects.ball.shape: Sphere has no field 'raduis'; did you mean 'radius'?"},
        {"[objects.ball]\nshape = { type = 'Spere' }",
         "scene.toml:2: objects.ball.shape: unknown shape type 'Spere'; did you mean 'Sphere'?"},
        {"[objects.ball]\nshape = { type = 'Metal' }", "scene.toml:2: objects.ball.shape: Metal is no shape"},
        {"[objects.ball]\nshape = { radius = 1 }", "scene.toml:2: objects.ball.shape: a shape needs type"},
        {"[objects.ball]\nshape = 'Sphere'",
         "scene.toml:2: objects.ball.shape: expected a table such as { type = \"Sphere\" }"},
        {"[objects.ball]\nscale = 1", "scene.toml:1: objects.ball: 'shape' is missing"},
        {"[[objects]]\nscale = 1", "scene.toml:1: objects: expected a table for each, headed [objects.NAME]"},
        {"[objects.a]\nshape = { type = 'Union', a = { type = 'Box' } }",
         "scene.toml:2: objects.a.shape: Union needs 'b'"},
        {"[objects.a]\nshape = { type = 'Union', parts = [] }",
         "scene.toml:2: objects.a.shape.parts: expected an array of one or more"},
        {"[objects.a]\nshape = { type = 'Union', parts = [\n{ type = 'Box' },\n{ type = 'Sphere', radius = -1 }] }",
         "scene.toml:4: objects.a.shape.parts.1.radius: must be at least 0, not -1"},
        {"objects.a.shape = { type = 'Extrude', profile = { type = 'Star', tips = 2.5 } }",
         "scene.toml:1: objects.a.shape.profile.tips: must be a whole number"},
        {"objects.a.shape = { type = 'Extrude', profile = { type = 'Polygon', points = [[0, 0]] } }",
         "scene.toml:1: objects.a.shape.profile.points: the number of elements must be from 3 to 32"},
        {kBall + "positon = 1", "scene.toml:3: objects.ball: unknown key 'positon'; did you mean 'position'?"},
        {kBall + "position = [1, 2]", "scene.toml:3: objects.ball.position: expected an array of 3 numbers"},
        {kBall + "position = [1, 'two', 3]",
         "scene.toml:3: objects.ball.position.1: expected a number, not the string \"two\""},
        {kBall + "position = 1979-05-27", "scene.toml:3: objects.ball.position: expected"},
        {kBall + "position = [1, nan, 3]", "scene.toml:3: objects.ball.position.1: must be a finite number, not NaN"},
        {kBall + "rotation = -inf", "scene.toml:3: objects.ball.rotation: must be a finite number"},
        {kBall + "position = 1e39", "scene.toml:3: objects.ball.position: 1e+39 is too large"},
        {kBall + "scale = 0", "scene.toml:3: objects.ball.scale: must not be zero"},
        {kBall + "scale = [1, 1e-60, 1]", "scene.toml:3: objects.ball.scale: must not be zero"},
        {kBall + "material = 'glod'\n[materials.gold]\ntype = 'Metal'",
         "scene.toml:3: objects.ball.material: unknown material 'glod'; did you mean 'gold'?"},
        {kBall + "material = { type = 'Metal', roughness = [1, 1, 1] }",
         "scene.toml:3: objects.ball.material.roughness: expected a number"},
        {kBall + "material = { type = 'Metal', roughness = 2 }",
         "scene.toml:3: objects.ball.material.roughness: must be from 0 to 1"},
        {kBall + "material = { color = 'red' }",
         "scene.toml:3: objects.ball.material.color: expected a number, a colour, or a texture"},
        {kBall + "material = { emission = -1 }", "scene.toml:3: objects.ball.material.emission: must be at least 0"},
        {"[camera]\nposition = [1, 2, 3]\ntarget = [1, 2, 3]",
         "scene.toml:3: camera.target: the camera is at its own target"},
        {"[camera]\nup = 0", "scene.toml:2: camera.up: must not be zero"},
        {"[lights.sun]\ntype = 'SunLight'\ndirection = 0", "scene.toml:3: lights.sun.direction: must not be zero"},
        {"\nmodules = ['gone.slang']", "scene.toml:2: modules.0: cannot find the file 'gone.slang'"},
        {"[environment]\ntype = 'ImageSky'\nfile = 'gone.exr'",
         "scene.toml:3: environment.file: cannot find the file 'gone.exr'"},
        {kBall + "[fit]\nparameters = ['objects.ball.shape.size']",
         "scene.toml:4: fit.parameters.0: objects.ball.shape: Sphere has no field 'size'"},
        {"objects.a.shape = { type = 'Extrude', profile = { type = 'Star' } }\nfit.parameters = "
         "['objects.a.shape.profile.tips']",
         "scene.toml:2: fit.parameters.0: objects.a.shape.profile.tips is an integer"},
        {"fit.parameters = []\n[[fit.views]]\nimage = 'a.exr'\ncamera = { fov = 0 }",
         "scene.toml:4: fit.views.0.camera.fov: must be from"},
        {"[[animation.tracks]]\npath = 'camera.fov'\norbit.period = 1",
         "scene.toml:3: animation.tracks.0.orbit: only a point"},
        {"[[animation.tracks]]\npath = 'camera.fov'\nkeys = { times = [1, 1], values = [2, 3] }",
         "scene.toml:3: animation.tracks.0.keys.times.1: each time must be later"},
        {kBall + "[[animation.tracks]]\npath = 'objects.ball.scale'\nkeys = { times = [0, 1], values = [1, -1] }",
         "scene.toml:5: animation.tracks.0.keys.values.1: a scale must not"},
    };
    for (const auto& [text, message] : cases)
        CHECK_THAT(errorFrom(text), StartsWith(message));
}

TEST_CASE("a bad override is named, not a line of the file") {
    const std::pair<std::string, std::string> cases[] = {
        {"objects.ball.shape.radius=-1", "objects.ball.shape.radius: must be at least 0"},
        {"objects.ball.shape.radius=big", "objects.ball.shape.radius: expected a number, not the string \"big\""},
        {"objects.bal.scale=2", "objects: there is no object 'bal', and a new one needs a shape; did you mean 'ball'?"},
        {"objects.ball.position=[1,2", "the value is not valid TOML"},
        {"objects.ball.position.w=1", "objects.ball.position: a vector of 3 has no component 'w'"},
        {"objects.ball.shape.type.x=1", "objects.ball.shape.type is \"Sphere\", which has no 'x'"},
        {"objects..ball=1", "'objects..ball' is not a path"},
        {"camera.position=[0,0,0]", "camera.position: the camera is at its own target"},
    };
    for (const auto& [override, message] : cases)
        CHECK_THAT(errorFrom(kBall, {override}), StartsWith("scene.toml: --set " + override + ": " + message));
    CHECK_THAT(errorFrom(kBall, {"radius"}), Contains("expected PATH=VALUE"));
}

TEST_CASE("files that are no scenes get a message") {
    const TempFolder folder;
    const auto load = [](const std::filesystem::path& file) { sceneFrom(SceneSource{file}); };
    CHECK_THROWS_WITH(load(folder / "gone.toml"), Contains("gone.toml"));
    CHECK_THROWS_AS(load(folder.path()), InputError);
    CHECK_THROWS_WITH(load(folder.write("empty.toml", "")), Contains("empty.toml: the file is empty"));
    CHECK_THROWS_WITH(load(folder.write("wide.toml", std::string("\xFF\xFE"
                                                                 "a\0=\0"
                                                                 "1\0",
                                                                 8))),
                      Contains("UTF-16"));
    CHECK_THROWS_WITH(load("Spehre"), "there is no file or type 'Spehre'; did you mean 'Sphere'?");
    std::filesystem::resize_file(folder.write("huge.toml", ""), kMaxSceneBytes + 1);
    CHECK_THROWS_WITH(load(folder / "huge.toml"), Contains("at most 64 MiB"));

    folder.write("broken.slang",
                 "import isograd;\nstruct A : ISDF\n{\n    [Differentiable] float dist(float3 p) { return q; }\n}\n");
    CHECK_THAT(errorFrom("modules = ['broken.slang']", {}, folder / "scene.toml"), Contains("broken.slang:4"));
}

TEST_CASE("limits hold to the last step, and are refused beyond it") {
    const auto nested = [](const std::string& opening, const std::string& closing, size_t depth) {
        return "objects.a.shape = " + repeated(opening, depth) + "{ type = 'Box' }" + repeated(closing, depth);
    };
    for (const auto& [opening, closing] :
         {std::pair("{ type = 'Translate', shape = ", "}"), {"{ type = 'Union', parts = [", "]}"}}) {
        CHECK(errorFrom(nested(opening, closing, kMaxNesting)) == "no error");
        CHECK_THAT(errorFrom(nested(opening, closing, kMaxNesting + 1)), Contains("at most 32 deep"));
        CHECK_THAT(errorFrom(nested(opening, closing, 100'000)),
                   Contains("scene.toml:1: tables and arrays nest too deeply"));
    }
    CHECK_THAT(errorFrom("\n[" + repeated("a.", 500'000) + "a]"),
               Contains("scene.toml:2: tables and arrays nest too deeply"));
    CHECK_THAT(errorFrom("", {repeated("a.", 500'000) + "a=1"}), Contains("at most 100 keys"));

    std::string crowd = "[objects]\n";
    for (uint32_t i = 0; i <= kMaxObjects; ++i)
        crowd += std::to_string(i) + "={}\n";
    CHECK_THAT(errorFrom(crowd), Contains("at most 250000 objects"));
}

TEST_CASE("a mutated scene gives a result or an InputError") {
    const std::vector<std::string> pieces = {
        "[",   "]",      "[[",   "{",          "}",    "\"",     "'",
        "'''", "=",      ".",    ",",          "\n",   "\r",     "#",
        "\\",  " ",      "-",    "nan",        "1e99", "0",      "true",
        "[]",  "{}",     "type", "parts",      "é",    "\u00A0", "“",
        "日",  "\u2003", "\xFF", "1979-05-27", "07:",  "0x",     std::string(1, '\0')};
    std::mt19937 random(1);
    int loaded = 0;
    for (int round = 0; round < 6000; ++round) {
        std::string text = kRichScene;
        for (auto edits = 1 + random() % 2; edits > 0; --edits)
            text.replace(random() % text.size(), random() % 4,
                         random() % 4 == 0 ? "" : pieces[random() % pieces.size()]);
        INFO(text);
        const std::string error = errorFrom(text);
        if (error != "no error") {
            REQUIRE_THAT(error, StartsWith("scene.toml:"));
            continue;
        }
        ++loaded;
        Document document(text);
        document.set("render.seed", "7");
        REQUIRE(sceneFrom(document.text()).render.seed == 7);
    }
    CHECK(loaded > 100);
}

TEST_CASE("any override gives a result or an InputError, and a document that says the same") {
    std::vector<std::string> paths = {
        "render.size", "modules", "fit.views", "fit.parameters", "animation.tracks.0.orbit.axis", "compare.values"};
    for (const Value& value : sceneFrom(kRichScene).valuesUnder(""))
        paths.push_back(value.path);
    const std::vector<std::string> endings = {"", "", "", ".x", ".0", ".3", ".type", ".emission", ".", "[", ".'"};
    const std::vector<std::string> values = {"1",
                                             "0.25",
                                             "0",
                                             "-1",
                                             "nan",
                                             "1e30",
                                             "true",
                                             "Box",
                                             "tiles",
                                             "",
                                             "[]",
                                             "{}",
                                             "[1,2,3]",
                                             "[[1,2]]",
                                             "{x=1}",
                                             "{type='Checker'}",
                                             "{type='Sphere'}",
                                             "[{type='Box'}]",
                                             "1\nb=2",
                                             "\"",
                                             "\xFF"};
    std::mt19937 random(2);
    const auto pick = [&](const std::vector<std::string>& from) { return from[random() % from.size()]; };
    int loaded = 0;
    for (int round = 0; round < 4000; ++round) {
        std::string path = pick(paths);
        if (random() % 3 == 0)
            path = path.substr(0, path.rfind('.'));
        path += pick(endings);
        const std::string override = path + "=" + pick(values);
        INFO(override);
        if (const std::string error = errorFrom(kRichScene, {override}); error != "no error") {
            REQUIRE_THAT(error, StartsWith("scene.toml:") || StartsWith("--set"));
            continue;
        }
        ++loaded;
        const Scene scene = sceneFrom(kRichScene, {override});
        REQUIRE(allNumbers(sceneFrom(Document(scene).text())) == allNumbers(scene));
    }
    CHECK(loaded > 100);
}
