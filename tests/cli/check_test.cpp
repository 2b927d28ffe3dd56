#include "base/text.h"
#include "platform/files.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <iterator>
#include <sstream>

using namespace isograd;
using Catch::Contains;

namespace {

/// Runs the lines of the page's `sh` blocks, and saves each `slang` block under the name in its first line.
void followTutorial(const test::TempFolder& folder) {
    std::istringstream page(readTextFile(test::sourcePath("docs/tutorial.md")));
    for (std::string fence; std::getline(page, fence);) {
        if (fence != "```sh" && fence != "```slang")
            continue;
        std::vector<std::string> lines;
        for (std::string line; std::getline(page, line) && line != "```";)
            lines.push_back(line);
        if (fence == "```slang") {
            folder.write(lines.at(0).substr(3), join(lines, "\n"));
            continue;
        }
        for (const std::string& line : lines) {
            std::istringstream words(line.substr(0, line.find('#')));
            const std::vector<std::string> command(std::istream_iterator<std::string>(words), {});
            REQUIRE(command.at(0) == "isograd");
            const auto run = test::runIsograd({command.begin() + 1, command.end()}, {.folder = folder.path()});
            INFO(line << "\n" << run.out << run.err);
            REQUIRE(run.status == 0);
        }
    }
}

} // namespace

TEST_CASE("the tutorial works as it is written") {
    const test::TempFolder folder;
    followTutorial(folder);
    CHECK(std::filesystem::file_size(folder / "knob.png") > 1000);
    CHECK(std::filesystem::file_size(folder / "knob.stl") > 100000);
    CHECK_THAT(readFile(folder / "knob.html"), Contains("Knob") && Contains("data:image/png;base64,"));
}

TEST_CASE("check reports alike shapes once, and keeps names as text") {
    const test::TempFolder folder;
    folder.write("<i>.toml", "[objects]\n'<script>{é}'.shape.type = 'Sphere'\ntwin.shape.type = 'Sphere'\n");
    const auto run = test::runIsograd({"check", "<i>.toml", "--json", "--report", "a.HTML"}, {.folder = folder.path()});
    REQUIRE(run.status == 0);
    const auto result = nlohmann::json::parse(run.out);
    CHECK(result["passed"] == true);
    REQUIRE(result["shapes"].size() == 1);
    CHECK(result["shapes"][0]["object"] == "<script>{é}");
    CHECK(result["shapes"][0]["alike"][0] == "twin");
    CHECK_THAT(readFile(folder / "a.HTML"),
               Contains("&lt;script&gt;{é}") && !Contains("<script") && !Contains("<i>") && !Contains("http:"));
}

TEST_CASE("check says why there is nothing to check") {
    const test::TempFolder folder;
    folder.write("plain.slang", "struct Plain { float x; }\n");
    folder.write("empty.toml", "format = 1\n");
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
        {{"check", "Sphre"}, "did you mean 'Sphere'"},
        {{"check", "Diffuse"}, "not a shape"},
        {{"check", "plain.slang"}, "ISDF"},
        {{"check", "empty.toml"}, "no objects"},
        {{"check", "Sphere", "--set", "objects.subject.shape.radius=-1"}, "radius"},
        {{"check", "empty.toml", "--report", "empty.toml"}, ".html"}};
    for (const auto& [arguments, message] : cases) {
        const auto run = test::runIsograd(arguments, {.folder = folder.path()});
        CHECK(run.status == 2);
        CHECK_THAT(run.err, Contains(message));
    }
}

TEST_CASE("new never overwrites a file") {
    const test::TempFolder folder;
    folder.write("bead.toml", "precious");
    const auto run = test::runIsograd({"new", "bead"}, {.folder = folder.path()});
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Contains("bead.toml"));
    CHECK(readFile(folder / "bead.toml") == "precious");
    CHECK(!std::filesystem::exists(folder / "bead.slang"));
}

TEST_CASE("new makes a type's name of any file name") {
    const auto [name, type] = GENERATE(table<std::string, std::string>(
        {{"my part-2.slang", "MyPart2"}, {"3d", "Shape3d"}, {"歯車", "Shape"}, {"metal", "MyMetal"}}));
    const test::TempFolder folder;
    const auto run = test::runIsograd({"new", name, "--json"}, {.folder = folder.path()});
    REQUIRE(run.status == 0);
    const auto result = nlohmann::json::parse(run.out);
    CHECK(result["type"] == type);
    CHECK_THAT(readFile(folder / result["module"].get<std::string>()), Contains("struct " + type + " : ISDF"));
    CHECK_THAT(readFile(folder / result["scene"].get<std::string>()),
               Contains('"' + result["module"].get<std::string>() + '"') && Contains('"' + type + '"'));
}
