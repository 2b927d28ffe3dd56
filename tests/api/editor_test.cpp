// What a program with controls of its own sees of a scene. tests/viewer runs LiveView and FitRun.

#include "isograd/isograd.h"
#include "support/engine.h"

#include <catch2/catch.hpp>

using namespace isograd;
using Catch::Contains;
using Kind = Property::Kind;
using Words = std::vector<std::string>;

namespace {

constexpr const char* kScene = R"(format = 1
lights.key = { type = "PointLight", position = [2, 3, 2] }
materials.tiles = { type = "Diffuse", color = { type = "Checker", even = 0.9 }, emission = 2 }

[objects."my floor"]
shape = { type = "Extrude", profile = { type = "Polygon", points = [[0, 0], [1, 0], [0, 1]] } }
material = "tiles"

[objects.many]
shape = { type = "Union", parts = [{ type = "Torus" }, { type = "Box", size = 2 }] } # keep me
)";

SceneEditor opened() {
    return {test::engine(), {"scene.toml", kScene}};
}

Words namesIn(const SceneEditor& editor, const std::string& path) {
    Words names;
    for (const Property& property : editor.properties(path))
        names.push_back(property.name);
    return names;
}

/// Returns how many properties there are.
int checkAllUnder(const SceneEditor& editor, const std::string& path) {
    int count = 0;
    for (const Property& listed : editor.properties(path)) {
        CAPTURE(listed.path);
        const Property alone = editor.property(listed.path);
        CHECK(alone.kind == listed.kind);
        CHECK(alone.text == listed.text);
        CHECK(alone.numbers == listed.numbers);
        count += 1 + checkAllUnder(editor, listed.path);
    }
    return count;
}

} // namespace

TEST_CASE("an editor outlines its scene and describes every path") {
    const SceneEditor editor = opened();
    const SceneOutline& outline = editor.outline();
    REQUIRE(outline.objects.size() == 2);
    CHECK(outline.objects[0].material == "tiles");
    CHECK(outline.objects[1].type == "Union");
    CHECK(outline.lights.at(0).type == "PointLight");
    CHECK(outline.environment.empty());

    const std::string floor = pathOf({"objects", "my floor"});
    CHECK(namesIn(editor, floor) == Words{"position", "rotation", "scale", "slope", "priority", "shape", "material"});
    CHECK(editor.property(floor + ".material").path == "materials.tiles");
    CHECK(namesIn(editor, floor + ".material") == Words{"color", "emission"});
    CHECK(namesIn(editor, floor + ".shape.profile.points") == Words{"0", "1", "2"});
    CHECK(editor.property("objects.many.shape.parts").kind == Kind::Parts);
    CHECK(editor.property("objects.many.shape.parts.1.size.y").numbers == std::vector{2.0F});
    CHECK(editor.property("render.integrator").choices == Words{"preview", "path"});
    CHECK(editor.property("render.bounces").kind == Kind::Integers);

    const Property even = editor.property("materials.tiles.color.even");
    CHECK(even.numbers == std::vector{0.9F, 0.9F, 0.9F});
    CHECK(even.isColor);
    CHECK(even.typeKind == "texture");
    for (const char* root : {"camera", "environment", "render", "lights.key", "objects.many", floor.c_str()})
        CHECK(checkAllUnder(editor, root) > 0);

    CHECK_THROWS_WITH(editor.property("objects.many.shape.prats"), Contains("did you mean 'parts'"));
    CHECK_THROWS_WITH(editor.types("shapes"), Contains("did you mean 'shape'"));
    for (const char* path : {"", "objects", "lights.none", "render.none"})
        CHECK_THROWS_AS(editor.properties(path), InputError);
}

TEST_CASE("each of an editor's changes is one step") {
    SceneEditor editor = opened();
    const std::vector<TypeDescription> shapes = editor.types("shape");
    const TypeDescription& cone = *std::ranges::find(shapes, "Cone", &TypeDescription::name);

    const SceneItem added = editor.addObject(editor.exampleOf(cone), {1, 2, 3});
    CHECK(editor.outline().objects.back().name == "cone");
    editor.changeType("objects.many.shape.parts.0", cone);
    editor.drag("render.fog", {0.25F});
    editor.commit();
    editor.setCamera({.position = {0, 0, 9}});
    editor.removeItem(added);
    CHECK_FALSE(editor.contains(added));
    CHECK(editor.text("render.fog") == "0.25");
    CHECK(editor.property("camera.position.z").numbers[0] == 9);
    CHECK_THAT(editor.text(), Contains("Cone") && Contains("# keep me"));

    for (int step = 0; step < 5; ++step)
        editor.undo();
    CHECK(editor.text() == kScene);
    CHECK_FALSE(editor.canUndo());
}

TEST_CASE("a render setting's check box writes true or false") {
    SceneEditor editor = opened();
    editor.drag("render.caustics", {0});
    editor.commit();
    CHECK(editor.text("render.caustics") == "false");
    CHECK(editor.property("render.caustics").numbers == std::vector{0.0F});
}

TEST_CASE("a live view refuses what it cannot do") {
    CHECK_THROWS_WITH(LiveView(test::engine(), {"Spere"}), Contains("Sphere"));
    LiveView view(test::engine(), {"Sphere"});
    CHECK_THROWS_AS(view.download(), InputError);
    CHECK_THROWS_AS(view.save("sphere.toml"), InputError);
    CHECK_THROWS_AS(view.fitTarget(0), InputError);
    CHECK_THROWS_AS(view.draw({}, {.size = {0, 4}}), InputError);
    CHECK_THROWS_AS(view.draw({.slice = {.axis = 3}}, {}), InputError);
    CHECK_FALSE(view.itemAt(0.5F, 0.5F));
}
