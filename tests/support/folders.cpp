#include "support/support.h"

#include "isograd/error.h"
#include "platform/files.h"

#include <cstdlib>

namespace isograd::test {

namespace fs = std::filesystem;

fs::path sourcePath(const fs::path& relative) {
    return ISOGRAD_SOURCE_DIR / relative;
}

fs::path buildPath(const fs::path& relative) {
    return ISOGRAD_BINARY_DIR / relative;
}

fs::path cachePath() {
    return ISOGRAD_TEST_CACHE;
}

TempFolder::TempFolder() {
    std::string pattern = fs::temp_directory_path() / "isograd-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
        throw SystemError("cannot make " + pattern);
    path_ = pattern;
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TempFolder::write(const fs::path& name, std::string_view content) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    writeFile(file, content);
    return file;
}

} // namespace isograd::test
