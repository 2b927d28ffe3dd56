#include "platform/files.h"

#include "base/text.h"
#include "isograd/error.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

namespace isograd {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File openFile(const fs::path& path, const char* mode) {
    return {std::fopen(path.c_str(), mode), &std::fclose};
}

[[noreturn]] void throwWriteError(const fs::path& path, int cause) {
    const std::string reason = cause == ENOENT ? "its folder does not exist" : std::generic_category().message(cause);
    const std::string message = fmt::format("{}: cannot be written: {}", path.string(), reason);
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO)
        throw SystemError(message);
    throw InputError(message);
}

/// A rename asks only the folder, so it would replace any file. Root may write to all, and so the bits count as well.
bool isReadOnly(const fs::path& file, const fs::file_status& status) {
    constexpr fs::perms kWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    return fs::exists(status) &&
           ((status.permissions() & kWrite) == fs::perms::none || access(file.c_str(), W_OK) != 0);
}

/// A new, empty file in the folder of its destination. It is removed unless it is committed.
class PendingFile {
public:
    explicit PendingFile(const fs::path& destination) : name_(destination) {
        // Follow a link, so that the file behind it is replaced and the link stays.
        std::error_code error;
        destination_ = fs::is_symlink(destination, error) ? fs::weakly_canonical(destination, error) : destination;
        existing_ = fs::status(destination_, error);
        if (fs::is_directory(existing_) || !destination_.has_filename())
            throwWriteError(name_, EISDIR);
        if (error == std::errc::filename_too_long)
            throwWriteError(name_, ENAMETOOLONG);
        if (fs::is_other(existing_))
            throw InputError(fmt::format("{}: cannot be written: it is not an ordinary file", name_.string()));
        if (isReadOnly(destination_, existing_))
            throw InputError(fmt::format("{}: cannot be written: it is read-only", name_.string()));

        path_ = destination_.parent_path() / fmt::format(".isograd-{:08x}.part", std::random_device()());
        if (!openFile(path_, "wx"))
            throwWriteError(name_, errno);
    }
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile() {
        std::error_code ignored;
        fs::remove(path_, ignored);
    }

    const fs::path& path() const { return path_; }

    void commit() {
        std::error_code error;
        if (fs::exists(existing_))
            fs::permissions(path_, existing_.permissions(), error);
        fs::rename(path_, destination_, error);
        if (error)
            throwWriteError(name_, error.value());
    }

private:
    fs::path name_;
    fs::path destination_;
    fs::file_status existing_;
    fs::path path_;
};

} // namespace

std::string readFile(const fs::path& path) {
    const auto failure = [&](std::string_view reason) {
        return InputError(fmt::format("{}: cannot be read: {}", path.string(), reason));
    };
    std::error_code ignored;
    if (fs::is_character_file(path, ignored))
        throw failure("it is a device, not a file");
    const File file = openFile(path, "rb");
    if (!file)
        throw failure(std::generic_category().message(errno));

    std::string bytes;
    std::array<char, 65536> block{};
    while (const size_t count = std::fread(block.data(), 1, block.size(), file.get()))
        bytes.append(block.data(), count);
    if (std::ferror(file.get()) != 0)
        throw failure(std::generic_category().message(errno));
    return bytes;
}

std::string readTextFile(const fs::path& path) {
    std::string text = readFile(path);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw InputError(fmt::format("{}: is saved as UTF-16; save it as UTF-8", path.string()));
    if (text.starts_with("\xEF\xBB\xBF"))
        text.erase(0, 3);
    return replaceAll(replaceAll(text, "\r\n", "\n"), "\r", "\n");
}

void writeFile(const fs::path& path, std::string_view bytes) {
    writeFileWith(path, [&](const fs::path& temporary) {
        File file = openFile(temporary, "wb");
        // A full disk may show only when the file is closed.
        if (!file || (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file.get()) != 1) ||
            std::fclose(file.release()) != 0)
            throwWriteError(path, errno);
    });
}

void writeFileWith(const fs::path& path, const std::function<void(const fs::path&)>& write) {
    PendingFile file(path);
    write(file.path());
    file.commit();
}

void requireWritable(const fs::path& path) {
    const PendingFile trial(path);
}

void requireNotAnInput(const fs::path& output, const std::vector<fs::path>& inputs) {
    std::error_code ignored;
    if (!fs::exists(output, ignored))
        return;
    for (const fs::path& input : inputs) {
        if (fs::equivalent(input, output, ignored))
            throw InputError(
                fmt::format("{}: writing it would replace the input {}; choose another name for the output",
                            output.string(), input.string()));
    }
}

uintmax_t fileIdentity(const fs::path& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

std::string lowercaseExtension(const fs::path& path) {
    return lowercase(path.extension().string());
}

} // namespace isograd
