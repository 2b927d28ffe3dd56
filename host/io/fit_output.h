#pragma once

#include "io/shader_output.h"

namespace isograd {

class Compiler;

/// Where a fitted scene goes. That may be the file that it started from, of which nothing may be lost.
class FitOutput {
public:
    /// `start` is the scene as it was loaded. Throws an InputError if `file` is one of the other files that it uses.
    FitOutput(std::filesystem::path file, Scene start);

    /// What to fit. For a shader's file, parameters that the scene only implies are kept to those that it can hold.
    const Scene& start() const { return start_; }

    /// Writes the fitted values, and returns the file that has them. In place they go into the text as it is by now.
    /// If they do not match, they go into a new file beside it. So they do if the text's edits leave no room for them,
    /// and then an InputError says where they are.
    std::filesystem::path save(Compiler& compiler, const Scene& fitted, bool matches) const;

private:
    /// The start's file as it is now, with the fitted values.
    Scene withEdits(Compiler& compiler, const Scene& fitted) const;
    std::filesystem::path saveBeside(const Scene& fitted) const;
    std::filesystem::path freeNameBeside() const;
    void keepToConstants(const ShaderOutput& shader);
    std::filesystem::path saveShader(const ShaderOutput& shader, const Scene& fitted, bool matches) const;

    std::filesystem::path file_;
    Scene start_;
    std::optional<ShaderOutput> shader_;
    bool isInPlace_ = false;
};

/// Writes the numbers that `scene` has for the parameters of `fitted`, and the tensors of `fitted`, below a heading of
/// comments. Returns the names of the tensors' files.
std::vector<std::filesystem::path> writeFitted(const std::filesystem::path& file, const Scene& scene,
                                               const Scene& fitted, const std::string& heading = {});

} // namespace isograd
