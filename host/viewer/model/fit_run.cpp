#include "viewer/model/fit_run.h"

#include "base/cancellation.h"

#include <utility>

namespace isograd {

FitRun::FitRun(Context& context, Scene scene)
    : layouts_(scene.layouts),
      thread_([this, &context, scene = std::move(scene)](const std::stop_token& token) mutable {
          const CancellationScope scope(token);
          try {
              run(context, std::move(scene), token);
          } catch (const std::exception& error) {
              const std::scoped_lock lock(mutex_);
              state_.error = error.what();
              ++state_.revision;
          }
          hasEnded_ = true;
      }) {}

FitRun::State FitRun::state() const {
    const std::scoped_lock lock(mutex_);
    return state_;
}

void FitRun::setPaused(bool isPaused) {
    const std::scoped_lock lock(mutex_);
    state_.isPaused = isPaused;
    ++state_.revision;
    wake_.notify_one();
}

void FitRun::setLocked(size_t index, bool isLocked) {
    const std::scoped_lock lock(mutex_);
    state_.numbers.at(index).isLocked = isLocked;
    isSteered_ = true;
    ++state_.revision;
    wake_.notify_one();
}

void FitRun::setValue(size_t index, float value) {
    const std::scoped_lock lock(mutex_);
    movedValues_[index] = state_.values.at(index) = value;
    isSteered_ = true;
    ++state_.revision;
    wake_.notify_one();
}

void FitRun::run(Context& context, Scene scene, const std::stop_token& token) {
    Program program(context, std::move(scene));
    Fitter fitter(program);
    publish(program, fitter, std::nullopt);
    while (steer(program, fitter, token)) {
        const bool goesOn = fitter.step();
        publish(program, fitter, goesOn || token.stop_requested() ? std::nullopt : std::optional(fitter.judge()));
    }
}

bool FitRun::steer(Program& program, Fitter& fitter, const std::stop_token& token) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, token, [&] { return !state_.isPaused && (!state_.verdict || isSteered_); });
    if (token.stop_requested())
        return false;
    if (!std::exchange(isSteered_, false))
        return true;
    const std::vector<FitNumber> numbers = state_.numbers;
    for (const auto& [index, value] : std::exchange(movedValues_, {}))
        program.edit().set(numbers[index].value, {value});
    state_.verdict.reset();
    lock.unlock();

    for (size_t i = 0; i < numbers.size(); ++i)
        fitter.setLocked(i, numbers[i].isLocked);
    program.refresh();
    fitter.resume();
    return true;
}

void FitRun::publish(const Program& program, const Fitter& fitter, std::optional<FitVerdict> verdict) {
    const std::scoped_lock lock(mutex_);
    if (state_.numbers.empty())
        state_.numbers = fitter.numbers();
    state_.values.resize(state_.numbers.size());
    for (size_t i = 0; i < state_.numbers.size(); ++i)
        if (!movedValues_.contains(i))
            state_.values[i] = program.scene().get(state_.numbers[i].value)[0];
    state_.losses.clear();
    for (const FitStep& step : fitter.history())
        state_.losses.push_back(static_cast<float>(step.loss));
    state_.progress = verdict ? 1 : static_cast<float>(fitter.progress());
    state_.verdict = std::move(verdict);
    ++state_.revision;
}

} // namespace isograd
