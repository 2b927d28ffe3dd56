#pragma once

#include "scene/scene.h"

namespace isograd {

class Compiler;

/// Where a fitted scene goes. That may be the file that it started from, of which nothing may be lost.
class FitOutput {
public:
    /// `start` is the scene as it was loaded. Throws an InputError if `file` is one of the other files that it uses.
    FitOutput(std::filesystem::path file, Scene start);

    /// Writes the fitted values, and returns the file that has them. In place they go into the text as it is by now.
    /// If they do not match, they go into a new file beside it. So they do if the text's edits leave no room for them,
    /// and then an InputError says where they are.
    std::filesystem::path save(Compiler& compiler, const Scene& fitted, bool matches) const;

private:
    /// The start's file as it is now, with the fitted values.
    Scene withEdits(Compiler& compiler, const Scene& fitted) const;
    std::filesystem::path saveBeside(const Scene& fitted) const;

    std::filesystem::path file_;
    Scene start_;
    bool isInPlace_ = false;
};

/// Writes the numbers that `scene` has for the parameters of `fitted`, and the tensors of `fitted`, below a heading of
/// comments. Returns the names of the tensors' files.
std::vector<std::filesystem::path> writeFitted(const std::filesystem::path& file, const Scene& scene,
                                               const Scene& fitted, const std::string& heading = {});

} // namespace isograd
