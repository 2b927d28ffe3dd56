#pragma once

#include "program/context.h"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace isograd::test {

/// The device and compiler that tests share. The validation layers are on, and any message fails the running test.
Context& context();

/// A path in the checkout: sourcePath("examples/sphere.toml").
std::filesystem::path sourcePath(const std::filesystem::path& relative);

/// A path in the build folder. Tests leave evidence of failures there.
std::filesystem::path buildPath(const std::filesystem::path& relative);

/// What stands in for the user's XDG_CACHE_HOME.
std::filesystem::path cachePath();

/// A new folder that is removed with all that it holds.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Writes a file, making its folders, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

struct RunResult {
    int status = 0; ///< The exit status, or 128 plus the signal that ended it.
    std::string out;
    std::string err;
};

struct RunOptions {
    std::filesystem::path folder; ///< The working directory, if not ours.
    std::map<std::string, std::string> environment;
};

/// Runs a program, without a shell, and waits for it.
RunResult runProgram(const std::vector<std::string>& command, const RunOptions& options = {});

/// Runs build/isograd (the target isograd_cli) with the validation layers on. A message makes its status 3.
RunResult runIsograd(std::vector<std::string> arguments, const RunOptions& options = {});

} // namespace isograd::test
