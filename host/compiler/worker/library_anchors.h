#pragma once

// Other compilers, such as SlangPy's, read the public library as it lies on the disk. For them its
// [anchors](anchors.h) are kept in one generated file, from which two lines at the end of each module take their part.

#include <filesystem>
#include <string>

namespace isograd {

/// Renews that file and those lines in `library`, the folder of isograd.slang.
void writeLibraryAnchors(const std::filesystem::path& library);

/// A module without those lines. isograd writes anchors afresh, so an edit of the library needs no further step.
std::string withoutAnchorLines(std::string_view source);

} // namespace isograd
