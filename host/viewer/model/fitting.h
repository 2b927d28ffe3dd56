#pragma once

#include "viewer/model/editor.h"
#include "viewer/model/fit_run.h"
#include "viewer/model/view_settings.h"

namespace isograd {

/// A fit as the user sees it. Its numbers are shown over the editor's, and become an edit only if they are kept.
class Fitting {
public:
    explicit Fitting(Context& context) : context_(context) {}

    void start(const Scene& scene);
    /// Writes the fitted numbers, as one step to undo.
    void keep(Editor& editor);
    void discard();

    /// Takes the news from the fit's thread, and tells whether there was any.
    bool poll();

    /// Null unless a fit has been started, and neither kept nor discarded.
    FitRun* run() const { return run_.get(); }
    const FitRun::State& state() const { return state_; }
    bool isWorking() const { return run_ && !state_.isPaused && !state_.verdict && state_.error.empty(); }
    Overlay overlay() const;

private:
    Context& context_;
    std::unique_ptr<FitRun> run_;
    FitRun::State state_;
    /// A step can take seconds, and the window does not wait for it.
    std::vector<std::unique_ptr<FitRun>> ending_;
};

} // namespace isograd
