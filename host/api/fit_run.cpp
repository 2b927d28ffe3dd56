#include "isograd/fit_run.h"

#include "api/boundary.h"
#include "api/editor_state.h"
#include "base/stopwatch.h"
#include "live/properties.h"
#include "optimize/fitter.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace isograd {

class FitRun::Worker {
public:
    Worker(std::shared_ptr<Context> context, Scene scene)
        : thread_([this, context = std::move(context), scene = std::move(scene)](const std::stop_token& token) mutable {
              const CancellationScope scope(token);
              try {
                  run(*context, std::move(scene), token);
              } catch (const std::exception& error) {
                  change([&](FitRunStatus& status) { status.error = error.what(); });
              }
              hasEnded_ = true;
          }) {}

    FitRunStatus status() const {
        const std::scoped_lock lock(mutex_);
        return status_;
    }

    void setPaused(bool isPaused) {
        change([&](FitRunStatus& status) { status.isPaused = isPaused; });
    }

    void setLocked(size_t index, bool isLocked) {
        change([&](FitRunStatus& status) {
            status.numbers.at(index).isLocked = isLocked;
            isSteered_ = true;
        });
    }

    void setValue(size_t index, float value) {
        change([&](FitRunStatus& status) {
            status.numbers.at(index).property.numbers = {value};
            movedValues_[index] = value;
            isSteered_ = true;
        });
    }

    void stop() { thread_.request_stop(); }
    bool hasEnded() const { return hasEnded_; }

private:
    /// A large tensor takes longer to fetch than a step does.
    static constexpr double kTensorSeconds = 1;

    void change(const std::function<void(FitRunStatus&)>& edit) {
        const std::scoped_lock lock(mutex_);
        edit(status_);
        ++status_.revision;
        wake_.notify_one();
    }

    void run(Context& context, Scene scene, const std::stop_token& token) {
        Program program(context, std::move(scene));
        Fitter fitter(program);
        publish(program.scene(), fitter, std::nullopt);
        for (Stopwatch sinceTensors; steer(program, fitter, token);) {
            const bool goesOn = fitter.step();
            if (!goesOn || sinceTensors.seconds() > kTensorSeconds || status().isPaused) {
                fitter.storeTensors();
                sinceTensors.restart();
            }
            publish(program.scene(), fitter,
                    goesOn || token.stop_requested() ? std::nullopt : std::optional(fitter.judge()));
        }
    }

    /// Waits until there is a step to take, and tells the fitter what the user has changed. False if it is to stop.
    bool steer(Program& program, Fitter& fitter, const std::stop_token& token) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, token, [&] { return !status_.isPaused && (!status_.verdict || isSteered_); });
        if (token.stop_requested())
            return false;
        if (!std::exchange(isSteered_, false))
            return true;
        const std::vector<FitRunStatus::Number> numbers = status_.numbers;
        for (const auto& [index, value] : std::exchange(movedValues_, {}))
            program.edit().set(fitter.numbers()[index].value, {value});
        status_.verdict.reset();
        lock.unlock();

        for (size_t i = 0; i < numbers.size(); ++i)
            fitter.setLocked(i, numbers[i].isLocked);
        program.refresh();
        fitter.resume();
        return true;
    }

    void publish(const Scene& scene, const Fitter& fitter, const std::optional<FitVerdict>& verdict) {
        change([&](FitRunStatus& status) {
            status.numbers.resize(fitter.numbers().size());
            for (size_t i = 0; i < status.numbers.size(); ++i)
                if (!movedValues_.contains(i))
                    status.numbers[i].property = propertyOf(scene, fitter.numbers()[i].value);
            for (const Value& value : scene.fit->parameters)
                if (value.field->kind == FieldKind::Tensor && !fitter.history().empty())
                    if (const auto& given = scene.tensors[scene.tensorIndex(value)].given)
                        status.tensors[value.path] = given;
            status.losses.clear();
            for (const FitStep& step : fitter.history())
                status.losses.push_back(static_cast<float>(step.loss));
            status.progress = verdict ? 1 : static_cast<float>(fitter.progress());
            status.verdict = verdict;
        });
    }

    mutable std::mutex mutex_;
    std::condition_variable_any wake_;
    FitRunStatus status_;
    std::map<size_t, float> movedValues_;
    bool isSteered_ = false;
    std::atomic<bool> hasEnded_ = false;
    std::jthread thread_;
};

FitRun::FitRun(const Engine& engine, const SceneEditor& editor)
    : worker_(guarded(
          [&] { return std::make_unique<Worker>(EngineAccess::context(engine), editor.state_->editor->scene()); })) {}

FitRun::FitRun(FitRun&&) noexcept = default;
FitRun& FitRun::operator=(FitRun&&) noexcept = default;
FitRun::~FitRun() = default;

FitRunStatus FitRun::status() const {
    return worker_->status();
}

void FitRun::setPaused(bool isPaused) {
    worker_->setPaused(isPaused);
}

void FitRun::setLocked(std::size_t index, bool isLocked) {
    guarded([&] { worker_->setLocked(index, isLocked); });
}

void FitRun::setValue(std::size_t index, float value) {
    requireFinite({&value, 1}, "numbers of a fit");
    guarded([&] { worker_->setValue(index, value); });
}

void FitRun::stop() {
    worker_->stop();
}

bool FitRun::hasEnded() const {
    return worker_->hasEnded();
}

} // namespace isograd
