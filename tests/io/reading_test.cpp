#include "base/text.h"
#include "compiler/catalog.h"
#include "io/description.h"
#include "io/overrides.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "scene_support.h"

using namespace isograd;
using namespace isograd::test;
using Catch::Contains;

TEST_CASE("an empty scene has the documented defaults") {
    const Scene scene = sceneFrom("");
    CHECK(scene.render.integrator == Integrator::Preview);
    CHECK(scene.render.samples == 1);
    CHECK(scene.render.bounces == 8);
    CHECK_FALSE(scene.hasEnvironment);
    CHECK(numbersAt(scene, "environment.color") == Numbers{0, 0, 0});
    CHECK(numbersAt(scene, "camera.up") == Numbers{0, 1, 0});
    CHECK(sceneFrom("render.integrator = 'path'").render.samples == 64);
}

TEST_CASE("every value has a path") {
    const Scene scene = sceneFrom(kRichScene);
    REQUIRE(scene.objects.size() == 4);
    CHECK(scene.objects[1].name == "größe ball.1");
    CHECK(scene.locate(scene.objects[0]) == "scene.toml:27: objects.floor");
    CHECK(scene.objects[2].shape.layout->name == "SmoothUnion<Sphere,Extrude<Polygon>>");
    CHECK(scene.objects[3].shape.layout->name == "UnionOf<{Torus,Translate<IntersectionOf<{Box,Sphere}>>}>");

    const std::pair<const char*, Numbers> expected[] = {
        {"camera.position.y", {1.5}},
        {"environment.top.b", {1}},
        {"lights.key.intensity", {30, 30, 30}},
        {"objects.floor.material.color.odd", {0.1F, 0.2F, 0.3F}},
        {"materials.tiles.color.odd.color.1", {0.2F}},
        {R"(objects."größe ball.1".scale)", {2, 2, 2}},
        {"objects.'größe ball.1'.material.roughness", {0.3F}},
        {"objects.'größe ball.1'.material.emission.z", {3}},
        {"objects.blob.material.color", {0.5, 0.5, 0.5}},
        {"objects.blob.shape.b.profile.points", {0, 0, 1, 0, 0, 1}},
        {"objects.blob.shape.b.profile.points.1.x", {1}},
        {"objects.blob.shape.b.profile.count", {3}},
        {"objects.many.shape.parts.0.major", {2}},
        {"objects.many.shape.parts[1].shape.parts.0.radius", {3}},
        {"fit.views.1.camera.position", {3, 1, 0}},
    };
    for (const auto& [path, numbers] : expected) {
        INFO(path);
        CHECK(numbersAt(scene, path) == numbers);
    }

    std::vector<int> owners(scene.parameters.size());
    for (const Value& value : scene.valuesUnder("")) {
        INFO(value.path);
        CHECK(scene.find(value.path).word == value.word);
        for (uint32_t i = 0; i < value.count; ++i)
            CHECK(++owners.at(value.word + i) == 1);
    }
    CHECK_THROWS_WITH(scene.find("objects.blob.shape.raduis"),
                      "objects.blob.shape: SmoothUnion has no field 'raduis'; did you mean 'radius'?");
    CHECK_THROWS_WITH(scene.find("objects.blub.position"), Contains("did you mean 'blob'?"));
    CHECK_THROWS_WITH(scene.find("objects.blob.shape"), Contains("not a number"));
    CHECK_THROWS_WITH(scene.find("objects.many.shape.parts.2"), Contains("2 parts"));
    CHECK_THROWS_WITH(scene.find("camera.position.w"), Contains("no component 'w'"));
}

TEST_CASE("setting numbers respects limits and leaves copies alone") {
    const Scene original = sceneFrom(kRichScene);
    Scene scene = original;
    scene.set("objects.many.material.color.even", {0.25});
    CHECK(numbersAt(scene, "objects.floor.material.color.even") == Numbers{0.25, 0.25, 0.25});
    CHECK(numbersAt(original, "materials.tiles.color.even.r") == Numbers{0.9F});

    const std::vector<float> before = scene.parameters;
    CHECK_THROWS_AS(scene.set("objects.blob.shape.a.radius", {-1}), InputError);
    CHECK_THROWS_AS(scene.set("objects.blob.scale", {1, 0, 1}), InputError);
    CHECK_THROWS_AS(scene.set("objects.blob.position", {1, 2}), InputError);
    CHECK_THROWS_AS(scene.set("objects.blob.position", {1, 2, NAN}), InputError);
    CHECK_THROWS_AS(scene.set("objects.blob.shape.b.profile.count", {33}), InputError);
    CHECK_THROWS_AS(scene.set("objects.'größe ball.1'.material.roughness", {1.5}), InputError);
    CHECK(scene.parameters == before);
}

TEST_CASE("a view keeps the camera's keys that it does not replace") {
    Scene scene = sceneFrom(kRichScene);
    REQUIRE(scene.fit->parameters.size() == 2);
    CHECK(scene.fit->parameters[0].count == 3);
    CHECK(scene.fit->views[0].camera.quad == scene.camera.quad);
    CHECK(numbersAt(scene, "fit.views.1.camera.target") == Numbers{0, 0.5, 0});
    scene.set("camera.fov", {20});
    scene.set("camera.position", {9});
    CHECK(numbersAt(scene, "fit.views.1.camera.fov") == Numbers{20});
    CHECK(numbersAt(scene, "fit.views.1.camera.position") == Numbers{3, 1, 0});
}

TEST_CASE("records hash by their values, parts included") {
    Scene scene = sceneFrom(R"(
        objects.a.shape = { type = "Union", parts = [{ type = "Sphere" }, { type = "Box" }] }
        objects.b.shape = { type = "Union", parts = [{ type = "Sphere" }, { type = "Box" }] })");
    CHECK(scene.hash(scene.objects[0].shape) == scene.hash(scene.objects[1].shape));
    scene.set("objects.b.shape.parts.1.size.y", {7});
    CHECK(scene.hash(scene.objects[0].shape) != scene.hash(scene.objects[1].shape));
}

TEST_CASE("an override reaches any key") {
    const Scene scene =
        sceneFrom(kRichScene, {"render.normals=forward", "render.size=[7, 5]", "camera.position.x = 4",
                               "objects.blob.rotation.y=30", "objects.'größe ball.1'.scale.y=3",
                               "objects.floor.material.color.even.g=0.5", "objects.blob.material.color.r=1",
                               "objects.blob.shape.a.type=Torus", "objects.many.shape.parts.2={type='Box'}",
                               "objects.new one.shape.type=Cylinder"});
    CHECK(scene.render.normals == Normals::Forward);
    CHECK(scene.render.height == 5);
    CHECK(numbersAt(scene, "camera.position") == Numbers{4, 1.5, 3});
    CHECK(numbersAt(scene, "objects.blob.rotation") == Numbers{0, 30, 0});
    CHECK(numbersAt(scene, "objects.'größe ball.1'.scale") == Numbers{2, 3, 2});
    CHECK(numbersAt(scene, "materials.tiles.color.even") == Numbers{0.9F, 0.5, 0.9F});
    CHECK(numbersAt(scene, "objects.blob.material.color") == Numbers{1, 0.5, 0.5});
    CHECK(scene.objects[2].shape.layout->arguments[0]->name == "Torus");
    CHECK(scene.find("objects.many.shape.parts.2.size").count == 3);
    CHECK(scene.objects.back().name == "new one");
}

TEST_CASE("comparisons split at the outer commas only") {
    CHECK(parseComparison("a.'b=c'=[1, 2],{ x = 1, y = 2 }, 'p,q',it's").values ==
          std::vector<std::string>{"[1, 2]", "{ x = 1, y = 2 }", "'p,q'", "it's"});
    CHECK_THROWS_AS(parseComparison("a=1,,2"), InputError);
    CHECK(sceneFrom("compare = { path = 'a', values = ['none', '1', 2.5, [1, 2]] }").compare->values ==
          std::vector<std::string>{"none", "\"1\"", "2.5", "[1, 2]"});
}

TEST_CASE("a byte-order mark and CRLF change nothing") {
    const Scene windows = sceneFrom("\xEF\xBB\xBF" + replaceAll(kRichScene, "\n", "\r\n"));
    CHECK(windows.parameters == sceneFrom(kRichScene).parameters);
    CHECK(windows.objects[0].line == 27);
}

TEST_CASE("images are listed once for each role") {
    const TempFolder folder;
    const std::filesystem::path picture = folder.write("bilder/grün 1.PNG", "");
    const Scene scene = sceneFrom(R"(
        environment = { type = "ImageSky", file = "bilder/grün 1.PNG" }
        [materials]
        a = { type = "Diffuse", color = { type = "ImageTexture", file = "bilder/grün 1.PNG" } }
        [materials.b]
        type = "Metal"
        color = { type = "ImageTexture", file = "bilder/grün 1.PNG" }
        roughness = { type = "Checker", odd = { type = "ImageTexture", file = "bilder/grün 1.PNG" } })",
                                  {}, folder / "scene.toml");
    REQUIRE(scene.images.size() == 3);
    CHECK(scene.images[0].file == picture);
    CHECK((scene.images[0].isEnvironment && !scene.images[1].linear && scene.images[2].linear));
    CHECK(numbersAt(scene, "materials.b.color.file") == Numbers{1});
    CHECK(numbersAt(scene, "materials.b.roughness.odd.file") == Numbers{2});
}

TEST_CASE("tracks write numbers") {
    Scene scene = sceneFrom(R"(
        objects.a.shape = { type = "Extrude", profile = { type = "Star" } }
        animation.tracks = [
            { path = "camera.position", orbit = { center = [0, 0, 1], period = 4 } },
            { path = "objects.a.position", keys = { times = [0, 2], values = [0, [2, 4, 6]] } },
            { path = "objects.a.rotation.y", keys = { times = [0, 1, 3], values = [1, 2, 3], interpolation = "step" } },
            { path = "objects.a.shape.depth", keys = { times = [0, 1, 2, 3], values = [0, 0, 1, 2], interpolation = "smooth" } },
            { path = "objects.a.shape.profile.tips", keys = { times = [0, 3], values = [3, 8] } },
            { path = "render.fog", keys = { times = [0, 2], values = [0, 1] } },
        ])");
    CHECK(scene.animation->frameCount() == 120);
    scene.setTime(1);
    CHECK_THAT(numbersAt(scene, "camera.position"), Catch::Approx(Numbers{3, 1.5, 1}));
    CHECK(numbersAt(scene, "objects.a.position") == Numbers{1, 2, 3});
    CHECK(numbersAt(scene, "objects.a.rotation") == Numbers{0, 2, 0});
    CHECK(numbersAt(scene, "objects.a.shape.profile.tips") == Numbers{5});
    CHECK(scene.render.fog == 0.5);
    // A cubic from rest at 0 to 1 with a speed of 1.
    scene.setTime(1.5);
    CHECK(numbersAt(scene, "objects.a.shape.depth") == Numbers{0.375});
    scene.setTime(0.75);
    CHECK(numbersAt(scene, "objects.a.shape.depth") == Numbers{0});
    scene.setTime(100);
    CHECK(numbersAt(scene, "objects.a.position") == Numbers{2, 4, 6});
    CHECK(numbersAt(scene, "camera.position") == Numbers{0, 1.5, 4});
}

TEST_CASE("every built-in type can be staged, and its defaults are within its limits") {
    const Scene empty = sceneFrom("");
    for (const TypeDescription& type : describeCatalog(*empty.catalog)) {
        INFO(type.structName);
        CHECK(type.obstacle.empty());
        const SceneSource source{.file = type.structName};
        if (std::ranges::count(type.fields, "file", &FieldDescription::type) > 0) {
            CHECK_THROWS_WITH(sceneFrom(source), Contains("the name of an image file"));
            continue;
        }
        if (std::ranges::count(type.fields, "mesh", &FieldDescription::type) > 0) {
            CHECK_THROWS_WITH(sceneFrom(source), Contains("the name of an OBJ"));
            continue;
        }
        Scene scene = sceneFrom(source);
        CHECK(scene.isStaged);
        CHECK(std::ranges::any_of(scene.layouts, [&](const auto& layout) {
            return layout->structName == empty.catalog->find(type.structName)->slangName;
        }));
        for (const auto& [path, numbers] : allNumbers(scene))
            CHECK_NOTHROW(scene.set(path, numbers));
    }
}

TEST_CASE("the manual's examples make one scene") {
    const std::string manual = readTextFile(sourcePath("docs/scenes.md"));
    const std::string opening = "```toml\n";
    std::string text;
    for (size_t at = manual.find(opening); at != std::string::npos; at = manual.find(opening, at)) {
        at += opening.size();
        const std::string example = manual.substr(at, manual.find("```", at) - at);
        text += example.starts_with("modules") ? "" : example;
    }
    const Scene scene = sceneFrom(text);
    CHECK(scene.objects.size() == 3);
    CHECK(scene.fit.value().parameters.size() == 4);
    CHECK(scene.animation.value().duration == 4);
}
