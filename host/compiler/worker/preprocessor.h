#pragma once

#include <slang.h>

#include <filesystem>
#include <string>

namespace isograd {

/// The text of `file` after Slang's preprocessor, on one line. It leaves errors for the compilation to report.
std::string preprocess(slang::IGlobalSession& slang, ISlangFileSystem& files, const std::filesystem::path& library,
                       const std::filesystem::path& file, const std::string& text);

} // namespace isograd
