#include "viewer/model/fitting.h"

#include <utility>

namespace isograd {

void Fitting::start(const Scene& scene) {
    discard();
    run_ = std::make_unique<FitRun>(context_, scene);
}

void Fitting::keep(Editor& editor) {
    Scene fitted = editor.scene();
    editor.apply([&](Document& document) {
        for (const auto& [path, number] : overlay()) {
            fitted.set(path, {number});
            document.set(fitted, fitted.find(path));
        }
    });
    discard();
}

void Fitting::discard() {
    if (run_) {
        run_->stop();
        ending_.push_back(std::move(run_));
    }
    state_ = {};
}

bool Fitting::poll() {
    std::erase_if(ending_, [](const std::unique_ptr<FitRun>& run) { return run->hasEnded(); });
    const uint64_t before = state_.revision;
    if (run_)
        state_ = run_->state();
    return state_.revision != before;
}

Overlay Fitting::overlay() const {
    Overlay overlay;
    for (size_t i = 0; i < state_.values.size(); ++i)
        overlay.emplace_back(state_.numbers[i].value.path, state_.values[i]);
    return overlay;
}

} // namespace isograd
