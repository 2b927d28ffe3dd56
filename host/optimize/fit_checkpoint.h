#pragma once

#include "base/stopwatch.h"
#include "optimize/fitter.h"

namespace isograd {

/// The state of a long fit, as a scene NAME.checkpoint.toml beside its output. Its first line says what it is of.
class FitCheckpoint {
public:
    /// `startHash` tells the fit's start from others.
    FitCheckpoint(const std::filesystem::path& output, std::string startHash, double seconds);

    /// Takes the fit up where the checkpoint left it, if there is one. Throws an InputError if there is one and it is
    /// not to be resumed, or is of another start.
    void resume(Program& program, Fitter& fitter, bool isWanted);

    bool isDue() const { return sinceWritten_.seconds() >= seconds_; }
    void write(const Program& program, Fitter& fitter);
    void remove();

private:
    void removeTensorFiles(const std::vector<std::filesystem::path>& kept) const;

    std::filesystem::path file_;
    std::string startHash_;
    double seconds_;
    Stopwatch sinceWritten_;
};

} // namespace isograd
