#include "isograd/error.h"
#include "platform/disk_cache.h"
#include "platform/files.h"
#include "support/support.h"

#include <catch2/catch.hpp>

using namespace isograd;
using Catch::Contains;
namespace fs = std::filesystem;

namespace {

auto countFiles(const fs::path& folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

} // namespace

TEST_CASE("text reads the same however it was saved") {
    const test::TempFolder folder;
    CHECK(readTextFile(folder.write("a é.txt", "\xEF\xBB\xBFone\r\ntwo\r\n")) == "one\ntwo\n");
    CHECK(readTextFile(folder.write("mac.txt", "one\r\rtwo\r")) == "one\n\ntwo\n");
    CHECK_THROWS_WITH(readTextFile(folder.write("wide.txt", "\xFF\xFEo")), Contains("UTF-16"));
    CHECK_THROWS_WITH(readFile(folder / "absent"), Contains("absent: cannot be read"));
    CHECK_THROWS_AS(readFile(folder.path()), InputError);
    CHECK(lowercaseExtension("A.b.PnG") == ".png");
}

TEST_CASE("a failed write leaves what was there, and nothing else") {
    const test::TempFolder folder;
    const fs::path file = folder.write("out", "old");
    const auto failHalfway = [](const fs::path& temporary) {
        writeFile(temporary, "ne");
        throw SystemError("failed");
    };
    CHECK_THROWS_AS(writeFileWith(file, failHalfway), SystemError);
    requireWritable(folder / "new");
    CHECK_THROWS_WITH(requireWritable(folder / "absent/out"), Contains("its folder does not exist"));
    CHECK_THROWS_AS(requireWritable(file / "out"), InputError);
    CHECK_THROWS_AS(requireWritable(folder.path()), InputError);
    CHECK(readFile(file) == "old");
    CHECK(countFiles(folder.path()) == 1);
}

TEST_CASE("writing keeps a link and a file's permissions") {
    const test::TempFolder folder;
    const fs::path file = folder.write("out", "old");
    fs::permissions(file, fs::perms::owner_all);
    fs::create_symlink("out", folder / "link");
    writeFile(folder / "link", "new");
    CHECK(fs::is_symlink(folder / "link"));
    CHECK(readFile(file) == "new");
    CHECK(fs::status(file).permissions() == fs::perms::owner_all);
}

TEST_CASE("the disk cache drops what is damaged or longest unused") {
    const test::TempFolder folder;
    const DiskCache cache(folder.path(), 2500);
    const std::string bytes(1000, 'x');
    cache.store("a", bytes);
    cache.store("b", bytes);
    for (const auto& file : fs::directory_iterator(folder.path()))
        fs::last_write_time(file, file.last_write_time() - std::chrono::hours(1));
    CHECK(cache.load("a") == bytes);
    cache.store("c", bytes);
    CHECK(cache.load("a") == bytes);
    CHECK_FALSE(cache.load("b"));

    for (const auto& file : fs::directory_iterator(folder.path()))
        fs::resize_file(file, 500);
    CHECK_FALSE(cache.load("a"));
}
