#pragma once

#include "isograd/fit_run.h"

namespace isograd {

/// A fit as the user sees it. Its numbers are shown over the editor's, and become an edit only if they are kept.
class Fitting {
public:
    explicit Fitting(Engine engine) : engine_(std::move(engine)) {}

    void start(const SceneEditor& editor);
    /// Writes the fitted numbers, as one step to undo.
    void keep(SceneEditor& editor);
    void discard();

    /// Takes the news from the fit's thread, and tells whether there was any.
    bool poll();

    /// Null unless a fit has been started, and neither kept nor discarded.
    FitRun* run() const { return run_.get(); }
    const FitRunStatus& status() const { return status_; }
    bool isWorking() const { return run_ && !status_.isPaused && !status_.verdict && status_.error.empty(); }
    Overlay overlay() const;

private:
    Engine engine_;
    std::unique_ptr<FitRun> run_;
    FitRunStatus status_;
    /// A step can take seconds, and the window does not wait for it.
    std::vector<std::unique_ptr<FitRun>> ending_;
};

} // namespace isograd
