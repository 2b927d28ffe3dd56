// The editing model, which needs no window and no device.

#include "base/text.h"
#include "image/image_file.h"
#include "io/load.h"
#include "isograd/error.h"
#include "live/edits.h"
#include "live/watcher.h"
#include "platform/files.h"
#include "scene/path.h"
#include "support/support.h"

#include <catch2/catch.hpp>

#include <random>

using namespace isograd;
using Catch::Contains;
using Numbers = std::vector<float>;

namespace {

namespace fs = std::filesystem;

/// Every kind of table, in every style of TOML.
constexpr const char* kScene = R"(# A comment at the top.
format = 1
environment.type = "GradientSky" # dotted keys

[render]
size = [64, 48]   # small

[camera]
position = [0, 1.50, 3]
target = [
    0,   # x
    0.5, # y
    0,
]

[lights]
key = { type = "PointLight", position = [2, 3, 2], intensity = 30 }

[materials.tiles]
type = "Diffuse"
color = { type = "Checker", even = 0.9, odd = [0.1, 0.2, 0.3], size = 0.5 }

# The ground.
[objects.floor]
shape = { type = "Plane" }
material = 'tiles'

[objects.ball]
position = [0, 0.50, 0] # on the ground
shape = { type = "Sphere", radius = 0.5 }
material = { type = "Plastic", color = [0.8, 0.1, 0.1], roughness = 0.3 }

[objects."größe ball.1"]
  scale = 2
  shape.type = "Sphere"
  material = { type = "Metal", emission = [1, 2, 3] }

[objects.many.shape]
type = "Union"

[[objects.many.shape.parts]]
type = "Torus"

[[objects.many.shape.parts]]
type = "Translate"
shape = { type = "Box" }

[[animation.tracks]]
path = "lights.key.position"
orbit = { period = 4 }
)";

Numbers numbersAt(const Scene& scene, std::string_view path) {
    const std::span<const float> numbers = scene.get(path);
    return {numbers.begin(), numbers.end()};
}

/// All of a scene that an edit can change, in a form that depends neither on its folder nor on its buffer's order.
std::map<std::string, Numbers> contentOf(const Scene& scene) {
    std::map<std::string, Numbers> content = {{"fog", {scene.render.fog}}};
    for (const Value& value : scene.valuesUnder("")) {
        if (value.field->kind == FieldKind::Image)
            content[value.path +
                    fs::canonical(scene.images.at(static_cast<size_t>(scene.get(value)[0])).file).string()];
        else
            content[value.path] = numbersAt(scene, value.path);
    }
    for (const Object& object : scene.objects)
        content[object.name + " " + object.shape.layout->name + " " + object.material.layout->name];
    for (const Light& light : scene.lights)
        content[light.name + " " + light.record.layout->name];
    content[scene.environment.layout->name + " " + scene.camera.layout->name];
    return content;
}

Scene load(const fs::path& file) {
    static Compiler compiler;
    return loadScene(compiler, {file});
}

std::string fileFor(const TypeInfo& type) {
    return type.name.starts_with("Mesh") ? "tile.obj" : "tile.png";
}

struct Session {
    explicit Session(const std::string& text = kScene) : file(folder.write("scene.toml", text)), editor(load(file)) {
        writeImage(folder / "tile.png", Image(2, 2));
        folder.write("tile.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    }

    const TypeInfo& type(const std::string& name) const { return *editor.scene().catalog->find(name); }

    test::TempFolder folder;
    fs::path file;
    Editor editor;
};

/// Does what a user might, at random.
class RandomEdits {
public:
    RandomEdits(Editor& editor, unsigned seed) : editor_(editor), random_(seed) {}

    void makeOne() {
        const Scene& scene = editor_.scene();
        switch (below(12)) {
        case 0:
            addObject(editor_, anyValue(TypeKind::Shape), {number(), 0, number()});
            break;
        case 1:
            addLight(editor_, anyValue(TypeKind::Light));
            break;
        case 2:
            duplicate(editor_, anyEntry(), {number(), 0, 0});
            break;
        case 3:
            if (scene.objects.size() > 1)
                remove(editor_, anyEntry());
            break;
        case 4:
            retype(anyObject() + ".shape", TypeKind::Shape);
            break;
        case 5:
            retype(anyObject() + ".material", TypeKind::Material);
            break;
        case 6:
            retype(anyObject() + (below(2) == 0 ? ".material.color" : ".material.emission"), TypeKind::Texture);
            break;
        case 7:
            retype("environment", TypeKind::Environment);
            break;
        case 8:
            editor_.dragKey("render.fog", std::to_string(number()));
            editor_.commit();
            break;
        case 9:
            editor_.undo();
            if (below(2) == 0)
                editor_.redo();
            break;
        default:
            dragNumbers();
        }
    }

private:
    size_t below(size_t count) { return random_() % count; }
    float number() { return static_cast<float>(1 + below(1U << 20)) / (1U << 20); }

    const TypeInfo& anyType(TypeKind kind) {
        const std::vector<const TypeInfo*> types = choosableTypes(*editor_.scene().catalog, kind);
        return *types[below(types.size())];
    }

    std::string anyObject() {
        return joinPath("objects", editor_.scene().objects[below(editor_.scene().objects.size())].name);
    }

    SceneItem anyEntry() {
        const Scene& scene = editor_.scene();
        const size_t index = below(scene.objects.size() + scene.lights.size());
        return index < scene.objects.size() ? SceneItem{"objects", scene.objects[index].name}
                                            : SceneItem{"lights", scene.lights[index - scene.objects.size()].name};
    }

    std::string anyValue(TypeKind kind) {
        const TypeInfo& type = anyType(kind);
        return exampleValue(*editor_.scene().catalog, type, fileFor(type));
    }

    void retype(const std::string& path, TypeKind kind) {
        const TypeInfo& type = anyType(kind);
        changeType(editor_, path, type, fileFor(type));
    }

    void dragNumbers() {
        std::vector<Value> values = editor_.scene().valuesUnder("");
        std::erase_if(values, [](const Value& value) { return value.field->kind != FieldKind::Float; });
        const Value value = values[below(values.size())];
        const Interval limits = value.limits.value_or(Interval{0, 1});
        Numbers numbers(value.count);
        for (size_t moves = 1 + below(3); moves > 0; --moves) {
            std::ranges::generate(numbers, [&] { return std::clamp(number(), limits.low, limits.high); });
            editor_.drag(value.path, numbers);
        }
        const auto shown = contentOf(editor_.scene());
        editor_.commit();
        REQUIRE(numbersAt(editor_.scene(), value.path) == numbers);
        REQUIRE(contentOf(editor_.scene()) == shown);
    }

    Editor& editor_;
    std::mt19937 random_;
};

} // namespace

TEST_CASE("any edits survive saving and loading, and undoing them all gives the original text") {
    constexpr int kEdits = 40;
    const unsigned seed = GENERATE(range(1U, 25U));
    CAPTURE(seed);
    std::string original = kScene;
    if (seed % 4 == 0)
        original = "\xEF\xBB\xBF" + replaceAll(original, "\n", "\r\n");
    Session session(original);
    Editor& editor = session.editor;
    RandomEdits edits(editor, seed);

    for (int edit = 1; edit <= kEdits; ++edit) {
        CAPTURE(edit, editor.text());
        edits.makeOne();
        if (edit % 10 != 0)
            continue;
        const auto shown = contentOf(editor.scene());
        editor.save(session.file);
        REQUIRE_FALSE(editor.hasUnsavedEdits());
        REQUIRE(contentOf(load(session.file)) == shown);
    }
    const std::string edited = editor.text();
    CHECK(edited != original);
    CHECK_THAT(edited, Contains("# A comment at the top.") && Contains("size = [64, 48]   # small"));

    int steps = 0;
    for (; editor.canUndo(); ++steps)
        editor.undo();
    CHECK(editor.text() == original);
    for (; steps > 0; --steps)
        editor.redo();
    CHECK(editor.text() == edited);
}

TEST_CASE_METHOD(Session, "a drag is one step, and changes only its own numbers in the text") {
    for (const float x : {0.1F, 0.2F, 0.25F})
        editor.drag("objects.ball.position", {x, 0.5F, 0});
    CHECK(editor.text() == kScene);
    CHECK(editor.hasUnsavedEdits());
    editor.commit();
    CHECK(editor.text() == replaceAll(kScene, "[0, 0.50, 0] # on", "[0.25, 0.50, 0] # on"));
    editor.undo();
    CHECK_FALSE(editor.canUndo());
    CHECK_FALSE(editor.hasUnsavedEdits());
}

TEST_CASE_METHOD(Session, "an edit that fails changes nothing") {
    const auto before = contentOf(editor.scene());
    CHECK_THROWS_WITH(addObject(editor, R"({ type = "Spere" })", {}), Contains("did you mean 'Sphere'"));
    CHECK_THROWS_AS(editor.drag("objects.ball.shape.radius", {-1}), InputError);
    CHECK_THROWS_AS(duplicate(editor, {"camera"}, {}), InputError);
    editor.drag("camera.position", {0, 0.5F, 0});
    CHECK_THROWS_AS(editor.commit(), InputError);
    CHECK(editor.text() == kScene);
    CHECK(contentOf(editor.scene()) == before);
    CHECK_FALSE(editor.canUndo());
}

TEST_CASE_METHOD(Session, "a save that fails keeps the edits unsaved") {
    remove(editor, {"objects", "ball"});
    CHECK_THROWS_AS(editor.save(folder / "missing/scene.toml"), InputError);
    CHECK(editor.hasUnsavedEdits());
    editor.undo();
    CHECK(editor.text() == kScene);
}

TEST_CASE_METHOD(Session, "every type that the menus offer can be chosen") {
    const std::map<TypeKind, std::string> places = {{TypeKind::Shape, "objects.ball.shape"},
                                                    {TypeKind::Material, "objects.ball.material"},
                                                    {TypeKind::Light, "lights.extra"},
                                                    {TypeKind::Texture, "objects.ball.material.roughness"},
                                                    {TypeKind::Camera, "camera"},
                                                    {TypeKind::Environment, "environment"}};
    const std::shared_ptr<const Catalog> catalog = editor.scene().catalog;
    for (const auto& [kind, path] : places) {
        REQUIRE(choosableTypes(*catalog, kind).size() >= 2);
        for (const TypeInfo* chosen : choosableTypes(*catalog, kind)) {
            CAPTURE(chosen->name);
            changeType(editor, path, *chosen, fileFor(*chosen));
            CHECK(std::ranges::any_of(editor.scene().layouts,
                                      [&](const auto& layout) { return layout->structName == chosen->slangName; }));
            editor.undo();
        }
    }
    CHECK(editor.text() == kScene);
}

TEST_CASE_METHOD(Session, "a new type keeps the fields that it shares with the old one") {
    changeType(editor, "objects.ball.material", type("Metal"));
    CHECK(editor.scene().object("ball").material.layout->sceneName == "Metal");
    CHECK(numbersAt(editor.scene(), "objects.ball.material.roughness")[0] == 0.3F);
    changeType(editor, "objects.ball.material", type("Diffuse"));
    CHECK(numbersAt(editor.scene(), "objects.ball.material.color") == Numbers{0.8F, 0.1F, 0.1F});
}

TEST_CASE_METHOD(Session, "copies get names of their own, and removing a light removes its animation") {
    CHECK(duplicate(editor, {"objects", "ball"}, {1, 0, 0}).name == "ball2");
    CHECK(duplicate(editor, {"objects", "ball2"}, {1, 0, 0}).name == "ball3");
    CHECK(numbersAt(editor.scene(), "objects.ball3.position") == Numbers{2, 0.5F, 0});
    remove(editor, {"lights", "key"});
    CHECK_THAT(editor.text(), !Contains("lights.key"));
}

TEST_CASE_METHOD(Session, "a scene that is saved in another folder still finds its images") {
    changeType(editor, "objects.ball.material.color", type("ImageTexture"), "tile.png");
    const auto shown = contentOf(editor.scene());
    fs::create_directory(folder / "copies");
    editor.save(folder / "copies/scene.toml");
    CHECK(contentOf(load(folder / "copies/scene.toml")) == shown);
    CHECK(readFile(file) == kScene);
}

TEST_CASE("the watcher tells of a save once, however it is made") {
    const test::TempFolder folder;
    const fs::path file = folder.write("a.slang", "one");
    Watcher watcher;
    watcher.watch({file, folder / "later.slang"}, fs::file_time_type::clock::now());
    const auto changesTold = [&] {
        int count = 0;
        for (int poll = 0; poll < 4; ++poll)
            count += watcher.poll() ? 1 : 0;
        return count;
    };
    CHECK(changesTold() == 0);

    // Renamed into place, with the same size and time.
    const fs::path next = folder.write("a.slang.tmp", "two");
    fs::last_write_time(next, fs::last_write_time(file));
    fs::rename(next, file);
    CHECK(changesTold() == 1);

    fs::resize_file(file, 1);
    CHECK(changesTold() == 1);
    folder.write("later.slang", "");
    CHECK(changesTold() == 1);
}
