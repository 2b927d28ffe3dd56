// Adam on a few views a step, in reverse mode. Grids and pictures double in resolution from stage to stage, as in
// Vicini et al. (2022) and Wang et al. (2024).

#include "base/cancellation.h"
#include "isograd/error.h"
#include "optimize/device_loss.h"
#include "optimize/method.h"
#include "optimize/numbers.h"
#include "optimize/tensor_optimizer.h"
#include "optimize/verdict.h"
#include "scene/path.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace isograd {
namespace {

constexpr uint32_t kStepsPerStage = 150;
constexpr size_t kViewsPerStep = 2;
constexpr uint32_t kDefaultSamples = 4;

/// A picture has about so many pixels along a side for each cell of the finest grid, within the other two.
constexpr double kPixelsPerCell = 2.5;
constexpr size_t kLeastPixels = size_t{48} * 48;
constexpr size_t kMostPixels = size_t{1024} * 1024;
/// For the verdict and the report.
constexpr size_t kJudgedPixels = size_t{128} * 128;
constexpr uint32_t kJudgedSamples = 16;
constexpr uint32_t kBackgroundSamples = 16;

/// In cells. See `DeviceLoss::evaluate`.
constexpr float kCarvingDepth = 0.25F;

/// Only the first stage has far to go.
constexpr float kLaterPace = 0.5F;
/// The pace falls to these within a stage, and within the last one.
constexpr float kStageEndPace = 0.3F;
constexpr float kFinalPace = 0.03F;
/// Of a plain number's natural size.
constexpr double kNumberStep = 0.01;
/// The views' own cameras are nearly right from the start, and a whole step would move their pictures by many pixels.
constexpr double kViewShare = 0.1;

/// Adam's state for a plain number.
struct Moments {
    double mean = 0;
    double square = 0;

    /// Returns the share of a full step to take. `step` counts from 1.
    double advance(double gradient, uint32_t step) {
        constexpr double kMeanDecay = 0.8;
        constexpr double kSquareDecay = 0.97;
        mean = std::lerp(gradient, mean, kMeanDecay);
        square = std::lerp(gradient * gradient, square, kSquareDecay);
        const double size = std::sqrt(square / (1 - std::pow(kSquareDecay, step)));
        return size > 0 ? std::clamp(mean / (1 - std::pow(kMeanDecay, step)) / size, -1.0, 1.0) : 0;
    }
};

class Adam final : public PictureFit {
public:
    Adam(Program& fitted, const std::vector<Parameter>& parameters, const std::vector<TrackedTensor>& tensors)
        : PictureFit(fitted, {}, kJudgedPixels), differentiator_(fitted, parameters, tensors), loss_(fitted.context()),
          random_(fitted.scene().render.seed) {
        for (const TrackedTensor& tensor : tensors)
            stages_ = std::max(stages_, optimizers_.emplace_back(fitted, tensor.index).refinements() + 1);
        // Distances keep their slope and their box. Any other tensor of a shape may change both.
        const Scene& scene = fitted.scene();
        for (const Object& object : scene.objects)
            for (const Value& value : scene.valuesOf(object.shape, "shape"))
                mayMoveBounds_ |= value.field->kind == FieldKind::Image ||
                                  (value.field->kind == FieldKind::Tensor && !value.field->tensor.holdsDistances);
        const auto onlyShades = [](const Value& value) {
            const std::vector<std::string> keys = splitPath(value.path);
            return keys[0] == "materials" || (keys[0] == "objects" && keys[2] == "material") ||
                   value.field == &texelsField();
        };
        if (!mayMoveBounds_ && std::ranges::all_of(scene.fit->parameters, onlyShades))
            terms_ = kInteriorTerm;
        stepCount_ = fitted.scene().fit->steps.value_or(kStepsPerStage * static_cast<uint32_t>(stages_));
        differentiator_.setProgress([](double /*done*/) { throwIfCancelled(); });
        differentiator_.compileReverse([] {});
    }

    bool step() override {
        if (steps_ >= stepCount_)
            return false;
        // With fewer steps than stages, the last is still at the full resolution.
        const double place = (steps_ + 1.0) * stages_ / stepCount_;
        if (const int stage = static_cast<int>(std::ceil(place - 1e-9)) - 1; stage != stage_)
            enterStage(stage);
        const float end = stage_ + 1 == stages_ ? kFinalPace : kStageEndPace;
        const float pace =
            (stage_ > 0 ? kLaterPace : 1) *
            std::lerp(end, 1.0F, static_cast<float>(0.5 + 0.5 * std::cos(std::numbers::pi * (place - stage_))));

        const std::vector<double> gradient = differentiate(nextViews());
        ++steps_;
        for (TensorOptimizer& optimizer : optimizers_)
            optimizer.step(pace);
        if (mayMoveBounds_)
            program.forgetBounds();
        moveNumbers(gradient, pace);
        // A step's loss is that of the state before it, so the last state has none yet.
        if (steps_ == stepCount_)
            differentiate(nextViews());
        return steps_ < stepCount_;
    }

    double progress() const override { return stepCount_ > 0 ? static_cast<double>(steps_) / stepCount_ : 1; }

    /// A finished fit takes its last stage again.
    void resume() override {
        if (steps_ < stepCount_)
            return;
        steps_ -= stepCount_ / static_cast<uint32_t>(stages_);
        stage_ = -1;
    }

    uint32_t stepsTaken() const override { return steps_; }

    void skipTo(uint32_t steps) override {
        steps_ = steps;
        random_.seed(program.scene().render.seed + steps);
    }

    /// One step's loss is mostly the noise of its views, so the last state is the best that is known.
    void keepBest() override {}

    FitVerdict judge() override {
        program.forgetBounds();
        program.refresh();
        FitVerdict verdict = judgeFit(program, numbers, objective, objective.render(0, kJudgedSamples), std::nullopt);
        std::ranges::copy(gradientWarnings(differentiator_), std::back_inserter(verdict.warnings));
        return verdict;
    }

private:
    void enterStage(int stage) {
        size_t cells = 0;
        bool hasOnlyGrids = true;
        for (TensorOptimizer& optimizer : optimizers_) {
            optimizer.begin(stages_ - 1 - stage);
            cells = std::max(cells, optimizer.cells());
            hasOnlyGrids &= optimizer.cells() > 0 || optimizer.isSky();
            if (optimizer.holdsDistances())
                carvingDepth_ = kCarvingDepth * largest(optimizer.cellSize());
        }
        // Textures show detail at any size.
        hasOnlyGrids &= cells > 0;
        const auto pixels = static_cast<size_t>(std::pow(kPixelsPerCell * static_cast<double>(cells), 2));
        views_.clear();
        for (const FitView& source : program.scene().fit->views) {
            throwIfCancelled();
            std::vector<DeviceTarget>& view = views_.emplace_back();
            for (const FitTarget& target :
                 readTargets(program.scene(), source,
                             hasOnlyGrids ? std::clamp(pixels, kLeastPixels, kMostPixels) : kMostPixels))
                view.emplace_back(program.context().device(), target);
        }
        for (const std::vector<DeviceTarget>& view : views_)
            differentiator_.requireFaintCaustics({view.front().view, {}, 0, view.front().isOutline});
        if (carvingDepth_ > 0)
            renderBackgrounds(0);
        moments_.assign(numbers.size(), {});
        sizes_ = naturalSizes(program, numbers);
        for (size_t i = 0; i < numbers.size(); ++i)
            sizes_[i] *= numbers[i].value.path.starts_with("fit.views.") ? kViewShare : 1;
        stageStart_ = steps_;
        stage_ = stage;
    }

    /// Empties the grids from `first` on, and then renders.
    void renderBackgrounds(size_t first) {
        for (size_t i = first; i < optimizers_.size(); ++i)
            if (optimizers_[i].holdsDistances()) {
                optimizers_[i].withoutSolid([&] { renderBackgrounds(i + 1); });
                return;
            }
        // Where a view has an outline, that tells where the background shows.
        for (std::vector<DeviceTarget>& view : views_) {
            DeviceTarget& target = view.back();
            const Image seen = differentiator_.value({target.view, {0, kBackgroundSamples}, 0, target.isOutline});
            target.background = Buffer::from(program.context().device(), seen.pixels(), "a target");
        }
    }

    /// Every view has its turn before any has another.
    std::vector<size_t> nextViews() {
        std::vector<size_t> chosen;
        while (chosen.size() < std::min(kViewsPerStep, views_.size())) {
            if (waiting_.empty()) {
                waiting_.resize(views_.size());
                std::iota(waiting_.begin(), waiting_.end(), 0);
                std::ranges::shuffle(waiting_, random_);
            }
            chosen.push_back(waiting_.back());
            waiting_.pop_back();
        }
        return chosen;
    }

    /// Returns the gradient by the plain numbers, and notes the loss.
    std::vector<double> differentiate(const std::vector<size_t>& chosen) {
        std::vector<double> gradient;
        std::optional<double> loss;
        while (!loss) {
            gradient.assign(numbers.size(), 0);
            differentiator_.clearTensorGradients();
            loss = addGradients(chosen, gradient);
        }
        if (!std::ranges::all_of(gradient, [](double each) { return std::isfinite(each); }))
            throw InputError("the loss turned NaN: its derivatives are not finite at these values");
        history.push_back({*loss, read()});
        return gradient;
    }

    /// The mean loss; or nothing, if it has to begin again.
    std::optional<double> addGradients(const std::vector<size_t>& chosen, std::span<double> gradient) {
        const uint32_t samples = program.scene().fit->samples.value_or(kDefaultSamples);
        double loss = 0;
        for (const size_t view : chosen)
            for (const DeviceTarget& target : views_[view]) {
                // The error and its derivatives have samples of their own, or the fit would seek what renders smoothly.
                GradientRequest request{target.view, {0, samples}, terms_, target.isOutline};
                request.view.seed = random_();
                loss += loss_.evaluate(differentiator_, target, request, samples, carvingDepth_);
                request.view.seed = random_();
                if (!differentiator_.addGradient(request, loss_.weights(), gradient))
                    return std::nullopt;
            }
        return loss / static_cast<double>(chosen.size());
    }

    void moveNumbers(const std::vector<double>& gradient, float pace) {
        std::vector<float> values = read();
        for (size_t i = 0; i < values.size(); ++i) {
            const Value& value = numbers[i].value;
            const double move = moments_[i].advance(gradient[i], steps_ - stageStart_) * pace * kNumberStep * sizes_[i];
            const Interval limits = value.limits.value_or(Interval{-kInfinity, kInfinity});
            const float moved = std::clamp(values[i] - static_cast<float>(move), limits.low, limits.high);
            if (!numbers[i].isLocked && (!value.isNeverZero || moved * values[i] > 0))
                values[i] = moved;
        }
        write(values);
    }

    Differentiator differentiator_;
    DeviceLoss loss_;
    std::vector<TensorOptimizer> optimizers_;
    std::mt19937 random_;
    /// Each has a target for its colours, for its outline, or for both.
    std::vector<std::vector<DeviceTarget>> views_;
    std::vector<size_t> waiting_;
    std::vector<Moments> moments_;
    Vector sizes_;
    /// Edges are not sought where none can move.
    uint32_t terms_ = kAllTerms;
    bool mayMoveBounds_ = false;
    float carvingDepth_ = 0;
    int stages_ = 1;
    int stage_ = -1;
    uint32_t stepCount_ = 0;
    uint32_t steps_ = 0;
    uint32_t stageStart_ = 0;
};

} // namespace

std::unique_ptr<FitMethod> makeAdam(Program& program, const std::vector<Parameter>& parameters,
                                    const std::vector<TrackedTensor>& tensors) {
    return std::make_unique<Adam>(program, parameters, tensors);
}

} // namespace isograd
