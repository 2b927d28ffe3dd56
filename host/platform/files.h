#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace isograd {

/// A file's bytes. Throws InputError, naming the file and the cause, if it cannot be read.
std::string readFile(const std::filesystem::path& path);

/// A text file as UTF-8 with "\n" line ends and no byte-order mark. UTF-16 is refused with a message that says so.
std::string readTextFile(const std::filesystem::path& path);

/// Writes beside `path` and then renames, so that a failure never damages what was there.
/// Throws InputError for a read-only file or a place that cannot be written, and SystemError for a full or failing
/// disk.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// The same for writers that want a file name: `write` fills a temporary file, and must throw if it cannot.
void writeFileWith(const std::filesystem::path& path, const std::function<void(const std::filesystem::path&)>& write);

/// Throws what writing `path` would throw. Call it before long work, so that a mistyped folder costs nothing.
void requireWritable(const std::filesystem::path& path);

/// Throws an InputError if `output` is one of the inputs, by whatever name or link.
void requireNotAnInput(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs);

/// Differs for a file that has taken another's name, as when an editor saves by renaming. 0 if there is no file.
uintmax_t fileIdentity(const std::filesystem::path& path);

/// ".png" for "Picture.PNG".
std::string lowercaseExtension(const std::filesystem::path& path);

} // namespace isograd
