// Levenberg-Marquardt from coarse to fine. Blurred pictures pull a shape from afar; sharp ones then place it.

#include "isograd/error.h"
#include "optimize/method.h"
#include "optimize/numbers.h"
#include "optimize/verdict.h"
#include "scene/value_scale.h"

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

/// Targets are compared at no more than this many pixels each, and fewer if their Jacobians would pass the second
/// limit.
constexpr size_t kMaxTargetPixels = size_t{160} * 160;
constexpr size_t kMaxJacobianPixels = size_t{1} << 22;

/// A level with fewer cells for each number is matched by many wrong shapes, in which parts swell and swallow each
/// other. An object's position does not count: it is what the coarsest levels are for.
constexpr size_t kLeastCellsForNumber = 12;

constexpr uint32_t kDefaultMaxSteps = 120;
constexpr int kMaxStepsPerStage = 20;
/// In a row. One is often only the turn into a narrow valley.
constexpr int kMaxPoorSteps = 3;
constexpr int kTrialsPerStep = 4;

constexpr double kFirstDamping = 0.01;
constexpr double kLeastDamping = 1e-5;

/// Each new attempt from the start has more blur and shorter steps; this allows two.
constexpr double kLeastStride = 0.2;

enum class Gain { Good, Poor, Exhausted };

/// Where a fit began.
struct StartingPoint {
    std::vector<float> numbers;
    QuadraticModel model;
};

/// Steps at one level of blur. Its sample counts are for one half, over all pixels of all targets.
struct BlurStage {
    int level = 1;
    size_t renderSamples = 0;
    size_t derivativeSamples = 0;
    /// The last stage also takes steps whose gains are hidden by noise.
    bool isPolish = false;
};

std::vector<BlurStage> planStages(int topLevel) {
    // Blur averages noise, so coarse levels need few samples.
    std::vector<BlurStage> stages;
    for (int level = topLevel; level >= std::min(2, topLevel); --level)
        stages.push_back({level, size_t{1} << (level > 2 ? 17 : 18), size_t{1} << 16});
    stages.push_back({1, size_t{1} << 20, size_t{1} << 17, true});
    return stages;
}

size_t targetPixelsFor(const Scene& scene, size_t parameters) {
    return std::clamp<size_t>(kMaxJacobianPixels / parameters / scene.fit->views.size(), 256, kMaxTargetPixels);
}

class LevenbergMarquardt final : public PictureFit {
public:
    LevenbergMarquardt(Program& fitted, const std::vector<Parameter>& parameters)
        : PictureFit(fitted, parameters, targetPixelsFor(fitted.scene(), parameters.size())),
          stages_(planStages(firstLevel())) {}

    bool step() override {
        if (isFinished())
            return false;
        const BlurStage& stage = stages_[stage_];
        if (!renders_) {
            renders_ = render();
            stageStartLoss_ = renders_->residuals(stage.level).loss();
            if (history.empty())
                note();
        }
        model_ = objective.linearize(*renders_, stage.level, ++steps_, perPixel(stage.derivativeSamples));
        if (!start_)
            start_ = {read(), *model_};
        if (!stage.isPolish && stride_ > kLeastStride && hasHiddenSomething()) {
            setOutAgain();
            return !isFinished();
        }
        const Gain gain = stepsInStage_ == 0 && leaveLimits(stage) ? Gain::Good : descend(stage);
        note();
        poorSteps_ = gain == Gain::Poor ? poorSteps_ + 1 : 0;
        if (++stepsInStage_ >= kMaxStepsPerStage || gain == Gain::Exhausted || poorSteps_ >= kMaxPoorSteps)
            enterStage(stage_ + 1);
        return !isFinished();
    }

    double progress() const override {
        const double byStages =
            (static_cast<double>(stage_) + stepsInStage_ / (stepsInStage_ + 2.0)) / static_cast<double>(stages_.size());
        return isFinished() ? 1 : std::max(byStages, static_cast<double>(steps_) / maxSteps());
    }

    void resume() override {
        enterStage(0);
        stepsBefore_ = steps_;
        start_.reset();
    }

    uint32_t stepsTaken() const override { return steps_; }
    void skipTo(uint32_t steps) override { steps_ = steps; }

    void keepBest() override {
        write(std::ranges::min(history, {}, &FitStep::loss).numbers);
        renders_.reset();
    }

    FitVerdict judge() override {
        if (!renders_)
            renders_ = render();
        return judgeFit(program, numbers, objective, *renders_, model_);
    }

private:
    int firstLevel() const {
        const auto isForm = [&](const FitNumber& number) { return !isObjectPosition(program.scene(), number.value); };
        const size_t leastCells = kLeastCellsForNumber * static_cast<size_t>(std::ranges::count_if(numbers, isForm));
        int level = objective.topLevel();
        while (level > 2 && objective.pixels() >> 2 * level < leastCells)
            --level;
        return level;
    }

    uint32_t maxSteps() const { return stepsBefore_ + program.scene().fit->steps.value_or(kDefaultMaxSteps); }
    bool isFinished() const { return stage_ == stages_.size() || steps_ >= maxSteps(); }

    /// `fit.samples` gives the last stage's samples for each pixel; the other counts keep their proportion to it.
    uint32_t perPixel(size_t samples) const {
        double count = static_cast<double>(samples) / static_cast<double>(objective.pixels());
        if (const auto& wanted = program.scene().fit->samples)
            count = *wanted / 2.0 * static_cast<double>(samples) / static_cast<double>(stages_.back().renderSamples);
        return static_cast<uint32_t>(std::clamp(std::round(count), 1.0, 1e6));
    }

    /// One seed serves a whole stage, so that its losses differ by the numbers alone.
    Renders render() {
        const size_t stage = std::min(stage_, stages_.size() - 1);
        return objective.render(static_cast<uint32_t>(stage), perPixel(stages_[stage].renderSamples));
    }

    void note() {
        double loss = 0;
        for (int level = 1; level <= objective.topLevel(); ++level)
            loss += renders_->residuals(level).loss() / objective.topLevel();
        if (!std::isfinite(loss))
            throw InputError("the loss turned NaN or infinite: the scene or a target is too bright for floats");
        history.push_back({std::max(loss, 0.0), read()});
    }

    void enterStage(size_t stage) {
        stage_ = stage;
        stepsInStage_ = 0;
        poorSteps_ = 0;
        damping_ = std::min(damping_, kFirstDamping);
        if (stage < stages_.size())
            renders_.reset();
    }

    /// The easy way to lose the error of a misplaced shape is to shrink it away, or to sink it into the floor. Then
    /// much of the loss is left, and the pictures have stopped depending on its numbers.
    bool hasHiddenSomething() const {
        if (history.back().loss < 0.25 * history.front().loss)
            return false;
        for (size_t i = 0; i < numbers.size(); ++i) {
            const double before = start_->model.curvature[i][i];
            if (before > start_->model.noise[i][i] && model_->curvature[i][i] < 0.01 * before)
                return true;
        }
        return false;
    }

    void setOutAgain() {
        stride_ *= 0.4;
        stages_ = planStages(firstLevel() + 1);
        write(start_->numbers);
        enterStage(0);
        start_.reset();
    }

    /// Fitting n numbers to noise alone gains about this; blur makes neighbours share it.
    double chanceGain(const Residuals& before) const {
        return 8 * before.noise() * static_cast<double>(numbers.size()) / static_cast<double>(before.halves[0].size());
    }

    bool isGoodGain(const Residuals& before, const Residuals& after) const {
        return before.loss() - after.loss() > std::max(0.03 * before.loss(), chanceGain(before));
    }

    /// Tries other values for numbers that no derivative can move off a limit. Tells whether any was better.
    bool leaveLimits(const BlurStage& stage) {
        const std::vector<bool> isInfluential = findInfluential(*model_, naturalSizes(program, numbers));
        const std::vector<float> start = read();
        std::vector<float> best = start;
        for (size_t i = 0; i < numbers.size(); ++i) {
            if (isInfluential[i] && model_->curvature[i][i] > model_->noise[i][i])
                continue;
            for (const float value : valuesOffLimit(program.scene(), numbers[i])) {
                // Where nothing is left to explain, a lower loss would be luck.
                const Residuals before = renders_->residuals(stage.level);
                if (before.loss() < chanceGain(before))
                    break;
                std::vector<float> moved = best;
                moved[i] = value;
                write(moved);
                Renders renders = render();
                const Residuals after = renders.residuals(stage.level);
                // A number that the pictures do not show at all costs one render.
                if (after.halves == before.halves)
                    break;
                // Off the limit, the picture may be far noisier than at it. Its loss can then even be negative.
                const bool beatsNoise = before.loss() - std::max(after.loss(), 0.0) > 2 * after.lossError();
                if (isGoodGain(before, after) && before.isClearlyWorseThan(after) &&
                    (best[i] != start[i] || beatsNoise)) {
                    best = moved;
                    renders_ = std::move(renders);
                }
            }
        }
        if (read() != best)
            write(best);
        return best != start;
    }

    /// The damping rises until the noisy curvature is positive.
    Vector proposeStep(const StepLimits& limits) {
        for (; damping_ < 1e6; damping_ *= 4) {
            if (const std::optional<Vector> step = dampedStep(*model_, damping_, limits))
                return *step;
        }
        throw InputError("the loss turned NaN: its derivatives are not finite at these values");
    }

    /// Tries ever shorter steps until one is no worse.
    Gain descend(const BlurStage& stage) {
        const std::vector<float> start = read();
        const Residuals before = renders_->residuals(stage.level);
        StepLimits limits = stepLimits(program, numbers, *model_, before.loss());
        for (size_t i = 0; i < numbers.size(); ++i) {
            limits.down[i] *= stride_;
            limits.up[i] *= stride_;
        }

        for (int trial = 0; trial < kTrialsPerStep; ++trial) {
            const Vector step = proposeStep(limits);
            const double predicted = model_->predictedFall(step);
            if (!stage.isPolish && predicted < chanceGain(before))
                return Gain::Exhausted;
            std::vector<float> moved = start;
            for (size_t i = 0; i < moved.size(); ++i)
                moved[i] += static_cast<float>(step[i]);
            write(moved);
            Renders renders = render();
            const Residuals after = renders.residuals(stage.level);
            if (after.isClearlyWorseThan(before)) {
                damping_ = std::max(damping_ * 8, 0.02);
                continue;
            }
            renders_ = std::move(renders);
            const double fall = before.loss() - after.loss();
            damping_ = std::max(damping_ * (fall > 0.5 * predicted   ? 0.2
                                            : fall > 0.1 * predicted ? 1
                                                                     : 2),
                                kLeastDamping);
            // What is left after a great fall is better seen by a sharper level, if there is one.
            if (stage.level > 2 && after.loss() < 0.02 * stageStartLoss_)
                return Gain::Exhausted;
            return isGoodGain(before, after) ? Gain::Good : Gain::Poor;
        }
        write(start);
        return Gain::Exhausted;
    }

    std::optional<QuadraticModel> model_;
    std::vector<BlurStage> stages_;
    size_t stage_ = 0;
    int stepsInStage_ = 0;
    int poorSteps_ = 0;
    uint32_t steps_ = 0;
    uint32_t stepsBefore_ = 0;
    double damping_ = kFirstDamping;
    double stageStartLoss_ = 0;
    /// The share of their limits that steps may go.
    double stride_ = 1;
    std::optional<StartingPoint> start_;
    /// At the program's numbers, with the stage's seed and samples.
    std::optional<Renders> renders_;
};

} // namespace

std::unique_ptr<FitMethod> makeLevenbergMarquardt(Program& program, const std::vector<Parameter>& parameters) {
    return std::make_unique<LevenbergMarquardt>(program, parameters);
}

} // namespace isograd
