#pragma once

#include "isograd/editor.h"
#include "isograd/fit.h"

namespace isograd {

/// How far a FitRun has come.
struct FitRunStatus {
    struct Number {
        /// It has one number, as that now stands.
        Property property;
        bool isLocked = false;
    };

    /// Rises with every change.
    std::uint64_t revision = 0;
    /// Empty until the fit's kernels have been compiled.
    std::vector<Number> numbers;
    /// As of a second or so ago, and at the end.
    TensorOverlay tensors;
    /// At the start and after each step.
    std::vector<float> losses;
    float progress = 0;
    bool isPaused = false;
    /// Set when there is nothing more to do.
    std::optional<FitVerdict> verdict;
    /// What ended the fit, if it failed.
    std::string error;
};

/// A fit on a thread of its own, which can be watched, paused and steered. It starts at once, on a copy of the editor's
/// scene. `ViewSettings::overlay` can show its numbers.
class FitRun {
public:
    FitRun(const Engine& engine, const SceneEditor& editor);
    FitRun(FitRun&&) noexcept;
    FitRun& operator=(FitRun&&) noexcept;
    /// Waits for the step that is under way.
    ~FitRun();

    FitRunStatus status() const;

    /// These take hold after that step. Moving a number takes a finished fit up again.
    void setPaused(bool isPaused);
    void setLocked(std::size_t index, bool isLocked);
    void setValue(std::size_t index, float value);

    /// Asks it to end, and does not wait.
    void stop();
    bool hasEnded() const;

private:
    class Worker;
    std::unique_ptr<Worker> worker_;
};

} // namespace isograd
