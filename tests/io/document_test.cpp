#include "base/text.h"
#include "io/document.h"
#include "io/toml.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "scene/path.h"
#include "scene_support.h"

#include <fmt/core.h>

#include <bit>
#include <random>

using namespace isograd;
using namespace isograd::test;
using Catch::Contains;

namespace {

std::string afterSet(const std::string& text, const std::string& path, const std::string& value) {
    Document document(text);
    document.set(path, value);
    return document.text();
}

std::string afterRemove(const std::string& text, const std::string& path) {
    Document document(text);
    document.remove(path);
    return document.text();
}

using Leaves = std::map<std::string, std::string>;

void findPaths(const Node& node, const std::string& path, Leaves& leaves, std::map<std::string, const Node*>& all) {
    if (!path.empty())
        all[path] = &node;
    if (!node.isTable() && !node.isArray())
        leaves[path] = node.toToml();
    for (size_t i = 0; i < node.children.size(); ++i)
        findPaths(node.children[i], joinPath(path, node.isArray() ? std::to_string(i) : node.children[i].key), leaves,
                  all);
}

Leaves leavesOf(const Node& node, const std::string& path = "") {
    Leaves leaves;
    std::map<std::string, const Node*> all;
    findPaths(node, path, leaves, all);
    return leaves;
}

} // namespace

TEST_CASE("a value is replaced in place, and a new key follows its table's style") {
    CHECK(afterSet("'é' = { a = 1,  b = 2 } # two\n", "é.b", "[3]") == "'é' = { a = 1,  b = [3] } # two\n");
    CHECK(afterSet("v = [1, 2, 3]", "v.y", "5") == "v = [1, 5, 3]");
    CHECK(afterSet("t = { a = 1 }", "t.b", "2") == "t = { a = 1, b = 2 }");
    CHECK(afterSet("t = {}", "t.b.c", "2") == "t = { b.c = 2 }");
    CHECK(afterSet("[t]\n  a = 1 # one\n\n# next\n[u]\n", "t.b", "2") ==
          "[t]\n  a = 1 # one\n  b = 2\n\n# next\n[u]\n");
    CHECK(afterSet("[t]\ns.a = 1\nz = 0\n", "t.s.b", "2") == "[t]\ns.a = 1\ns.b = 2\nz = 0\n");
    CHECK(afterSet("[t.s]\na = 1\n", "t.b", "2") == "[t.s]\na = 1\n\n[t]\nb = 2\n");
    CHECK(afterSet("a = 1", "t.b", "2") == "a = 1\n\n[t]\nb = 2");
    CHECK(afterSet("\xEF\xBB\xBF[t]\r\n", "a", "1") == "\xEF\xBB\xBF"
                                                       "a = 1\r\n[t]\r\n");
    CHECK(afterSet("v = [\n  1, # one\n]", "v.1", "2") == "v = [\n  1, # one\n  2,\n]");
    CHECK(afterSet("[[v]]\na = 1\n\n[u]\n", "v.1", "{ a = 2 }") == "[[v]]\na = 1\n\n[[v]]\na = 2\n\n[u]\n");
    CHECK(afterSet("[t] # kept\na = 1\n\n[t.s]\nb = 1\n\n[u]\n", "t", "{ c = 3 }") == "[t] # kept\nc = 3\n\n[u]\n");
    CHECK(afterSet("objects.a.material = 'm'\n[materials.m]\n", "objects.a.material.color", "1") ==
          "objects.a.material = 'm'\n[materials.m]\ncolor = 1\n");
}

TEST_CASE("removing takes a key's line, a table's lines, or an entry and one comma") {
    CHECK(afterRemove("a = 1 # one\nb = 2\n", "a") == "b = 2\n");
    CHECK(afterRemove("t = { a = 1, b = 2 }", "t.a") == "t = { b = 2 }");
    CHECK(afterRemove("t = { a = 1, b.c = 2, b.d = 3 }", "t.b") == "t = { a = 1 }");
    CHECK(afterRemove("v = [\n  1,\n  2, # two\n]", "v.0") == "v = [\n  2, # two\n]");
    CHECK(afterRemove("[s]\n\n[t]\na = 1\n\n# about u\n[u]\n\n[t.x]\nb = 1\n", "t") == "[s]\n\n# about u\n[u]\n");
    CHECK(afterRemove("a = 1", "b") == "a = 1");
}

TEST_CASE("an object can be copied and removed again") {
    Document document(kRichScene);
    document.addTable("objects.copy", *document.get("objects.many"));
    const Scene scene = sceneFrom(document.text());
    CHECK(document.keys("objects").back() == "copy");
    CHECK_THAT(document.text(), Contains("\n\n[objects.copy]\nmaterial = \"tiles\"\n"));
    CHECK(scene.hash(scene.object("copy").shape) == scene.hash(scene.object("many").shape));
    document.remove("objects.copy");
    CHECK(document.text() == kRichScene);

    CHECK_THROWS_AS(document.set("camera.fov", "1\n[x]"), InputError);
    CHECK_THROWS_AS(document.set("format.x", "1"), InputError);
    CHECK(document.text() == kRichScene);
}

TEST_CASE("numbers that did not change keep their spelling") {
    Scene scene = sceneFrom(kRichScene);
    Document document(scene);
    scene.set("camera.position.x", {0.1F});
    scene.set("camera.target.y", {2});
    scene.set("objects.floor.material.color.even.g", {0.5});
    for (const char* path :
         {"camera.position", "camera.target.y", "objects.floor.material.color.even.g", "objects.blob.shape.radius"})
        document.set(scene, scene.find(path));
    std::string expected = replaceAll(kRichScene, "[0, 1.50, 3]", "[0.1, 1.50, 3]");
    expected = replaceAll(replaceAll(expected, "0.5, # y", "2, # y"), "even = 0.9", "even = [0.9, 0.5, 0.9]");
    CHECK(document.text() == expected);
}

TEST_CASE("any floats survive being written and read") {
    std::mt19937 random(3);
    for (int round = 0; round < 20'000; ++round) {
        const auto number = std::bit_cast<float>(static_cast<uint32_t>(random()));
        if (std::isfinite(number))
            REQUIRE(parseValue(formatNumbers({&number, 1})).value().asNumber() == number);
    }
}

TEST_CASE("any numbers set in a scene are saved, with its comments and line ends") {
    const std::string original = "\xEF\xBB\xBF" + replaceAll(kRichScene, "\n", "\r\n");
    std::mt19937 random(4);
    for (int round = 0; round < 30; ++round) {
        Scene scene = sceneFrom(original);
        Document document(scene);
        std::vector<Value> values = scene.valuesUnder("");
        std::erase_if(values,
                      [](const Value& value) { return !value.differentiable || value.path.starts_with("fit"); });
        for (int edit = 0; edit < 20; ++edit) {
            Value value = values[random() % values.size()];
            if (value.count > 1 && random() % 2 == 0)
                value = scene.find(value.path + ".1");
            Numbers numbers(value.count);
            for (float& number : numbers)
                number = std::uniform_real_distribution<float>(0.01F, 1)(random);
            scene.set(value, numbers);
            document.set(scene, value);
        }
        const std::string& text = document.text();
        INFO(text);
        REQUIRE(allNumbers(sceneFrom(text)) == allNumbers(scene));
        CHECK(text.starts_with("\xEF\xBB\xBF# A comment"));
        CHECK(std::ranges::count(text, '#') == std::ranges::count(original, '#'));
        CHECK(std::ranges::count(text, '\r') == std::ranges::count(text, '\n'));
    }
}

TEST_CASE("any sequence of edits changes what it names and nothing else") {
    const std::vector<std::string> values = {"1", "'a # ]'", "[1, [2]]", "[]", "{}", "{ p = 1, q.r = [{ s = 2 }] }"};
    std::mt19937 random(5);
    for (int round = 0; round < 150; ++round) {
        Document document(kRichScene);
        for (int edit = 0; edit < 15; ++edit) {
            const std::string before = document.text();
            const Node root = parseToml(before, "");
            Leaves expected;
            std::map<std::string, const Node*> all;
            findPaths(root, "", expected, all);
            const auto chosen = std::next(all.begin(), static_cast<ptrdiff_t>(random() % all.size()));
            std::string path = chosen->first;
            const Node& node = *chosen->second;
            const std::vector<std::string> keys = splitPath(path);
            const bool isElement = arrayIndex(keys.back()).has_value();
            // An element of an array of tables must be a table, and removing one renumbers those after it.
            std::string value = node.isTable() && isElement ? values.back() : values[random() % values.size()];
            const bool removes = random() % 3 == 0 && !isElement;
            if (!removes && random() % 2 == 0 && node.isTable()) {
                path += fmt::format(".'new {}'{}", edit, random() % 2 == 0 ? ".inner" : "");
            } else if (!removes && random() % 2 == 0 && node.isArray()) {
                path += "." + std::to_string(node.children.size());
                value = values.back();
            }
            path = joinPath(splitPath(path));
            INFO(before << "\n" << (removes ? "remove " : "set ") << path << " = " << value);

            std::erase_if(expected, [&](const auto& leaf) { return (leaf.first + ".").starts_with(path + "."); });
            if (removes) {
                document.remove(path);
            } else {
                random() % 2 == 0 ? document.set(path, value) : document.addTable(path, value);
                expected.merge(leavesOf(*parseValue(value), path));
            }
            INFO(document.text());
            REQUIRE(leavesOf(parseToml(document.text(), "")) == expected);
        }
    }
}

TEST_CASE("a scene saved in another folder still finds its files") {
    const TempFolder folder;
    const std::filesystem::path sky = folder.write("a/maps/sky 1.exr", "");
    const std::string text = R"(environment = { type = "ImageSky", file = 'maps/sky 1.exr' } # here
        fit = { parameters = [], views = [{ image = "front.exr", mask = "/masks/front.png" }] })";
    const Scene scene = sceneFrom(SceneSource{folder.write("a/scene.toml", text)});
    const Document document(scene);

    document.save(folder / "a/same.toml", scene);
    CHECK(readFile(folder / "a/same.toml") == text);

    std::filesystem::create_directories(folder / "b/deep");
    std::filesystem::create_directory_symlink(folder / "b/deep", folder / "link");
    document.save(folder / "link/moved.toml", scene);
    const Scene moved = sceneFrom(SceneSource{folder / "link/moved.toml"});
    CHECK(std::filesystem::equivalent(moved.images.at(0).file, sky));
    CHECK(Document(moved).get("fit.views.0") == R"({ image = "../../a/front.exr", mask = "/masks/front.png" })");
}
