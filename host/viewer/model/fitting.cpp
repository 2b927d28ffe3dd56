#include "viewer/model/fitting.h"

#include <utility>

namespace isograd {

void Fitting::start(const SceneEditor& editor) {
    discard();
    run_ = std::make_unique<FitRun>(engine_, editor);
}

void Fitting::keep(SceneEditor& editor) {
    editor.apply(overlay(), status_.tensors);
    discard();
}

void Fitting::discard() {
    if (run_) {
        run_->stop();
        ending_.push_back(std::move(run_));
    }
    status_ = {};
}

bool Fitting::poll() {
    std::erase_if(ending_, [](const std::unique_ptr<FitRun>& run) { return run->hasEnded(); });
    const uint64_t before = status_.revision;
    if (run_)
        status_ = run_->status();
    return status_.revision != before;
}

Overlay Fitting::overlay() const {
    Overlay overlay;
    for (const FitRunStatus::Number& number : status_.numbers)
        overlay.emplace_back(number.property.path, number.property.numbers.front());
    return overlay;
}

} // namespace isograd
