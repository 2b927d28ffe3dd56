// Levenberg-Marquardt on distances, for a mesh or a point cloud as the target.

#include "base/cancellation.h"
#include "diff/distance_query.h"
#include "isograd/error.h"
#include "optimize/method.h"
#include "optimize/numbers.h"
#include "optimize/target_points.h"
#include "optimize/verdict.h"

#include <Eigen/Core>
#include <fmt/core.h>

namespace isograd {
namespace {

constexpr uint32_t kDefaultSurfaceSteps = 200;
constexpr int kMostStepsInAPhase = 60;
constexpr int kSurfaceTrials = 8;

// For each unit of the target's longest side.
constexpr double kTypicalGapLimit = 0.01;
constexpr double kWorstGapLimit = 0.03;
constexpr double kLeastOutlierGap = 1e-3;

enum class Phase : uint8_t {
    /// All the field is to be the target's, which pulls from afar, but is right only for true distances.
    Field,
    /// It is to be zero on the target, and have the right sign around it.
    Surface,
    /// The same with Cauchy's loss, so that stray points and details which the shape lacks hardly count.
    Robust,
    Done
};

/// How far the shape is from each point.
struct Gaps {
    /// The field over its slope, in the target's longest sides; and what the field was multiplied by for that.
    Eigen::ArrayXd distances;
    Eigen::ArrayXd factors;
};

double quantile(Eigen::ArrayXd values, double share) {
    const auto at = values.begin() + static_cast<Eigen::Index>(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), at, values.end());
    return *at;
}

class SurfaceFit final : public FitMethod {
public:
    SurfaceFit(Program& fitted, std::vector<Parameter> parameters)
        : FitMethod(fitted), objects_(fitted.scene().fit->surface->objects), parameters_(std::move(parameters)),
          target_(sampleTarget(*fitted.scene().fit->surface)), size_(largest(target_.box.size())), query_(fitted),
          onSurface_(static_cast<Eigen::Index>(target_.onSurface.size())) {
        for (const glm::vec3 p : target_.onSurface)
            points_.emplace_back(p, 0);
        points_.insert(points_.end(), target_.around.begin(), target_.around.end());
        wanted_.resize(static_cast<Eigen::Index>(points_.size()));
        std::ranges::transform(points_, wanted_.begin(), [&](glm::vec4 point) { return point.w / size_; });
        restart();
    }

    bool step() override {
        if (isFinished())
            return false;
        throwIfCancelled();
        Gaps gaps = measure();
        if (history.empty()) {
            note(gaps);
            moveOntoTarget(gaps);
        }
        ++steps_;
        outlierGap_ = std::max(3.5 * quantile(gaps.distances.head(onSurface_).abs(), 0.5), kLeastOutlierGap);
        model_ = linearize(gaps);
        const bool hasGained = descend(gaps);
        note(gaps);
        if (!hasGained || ++stepsInPhase_ == kMostStepsInAPhase)
            enter(static_cast<Phase>(static_cast<int>(phase_) + 1));
        return !isFinished();
    }

    double progress() const override {
        return isFinished() ? 1 : (static_cast<int>(phase_) + stepsInPhase_ / (stepsInPhase_ + 5.0)) / 3;
    }

    void resume() override { restart(); }
    void keepBest() override { write(std::ranges::min(history, {}, &FitStep::loss).numbers); }
    uint32_t stepsTaken() const override { return steps_; }
    void skipTo(uint32_t steps) override { steps_ = steps; }

    FitVerdict judge() override {
        const Eigen::ArrayXd gaps = residuals(measure(), Phase::Surface).abs();
        FitVerdict verdict{.typicalError = quantile(gaps.head(onSurface_), 0.5),
                           .worstError = quantile(gaps.head(onSurface_), 0.95)};
        if (!target_.around.empty())
            verdict.worstError = std::max(verdict.worstError, quantile(gaps.tail(gaps.size() - onSurface_), 0.995));
        verdict.matches = verdict.typicalError < kTypicalGapLimit && verdict.worstError < kWorstGapLimit;
        if (model_)
            verdict.warnings = warningsOfUndetermined(program, numbers, *model_, "distances", "Fit");
        if (!verdict.matches)
            verdict.warnings.push_back(
                fmt::format("The result still does not match the target: it is typically {:.3g} away, and {:.3g} at "
                            "worst, of a size "
                            "of {:.3g}. The start may be too far away, or the shape may be unable to take this form.",
                            size_ * verdict.typicalError, size_ * verdict.worstError, size_));
        return verdict;
    }

private:
    bool isFinished() const {
        return phase_ == Phase::Done ||
               steps_ >= stepsBefore_ + program.scene().fit->steps.value_or(kDefaultSurfaceSteps);
    }

    void restart() {
        enter(target_.around.empty() ? Phase::Surface : Phase::Field);
        stepsBefore_ = steps_;
    }

    void enter(Phase phase) {
        phase_ = phase;
        stepsInPhase_ = 0;
        damping_ = 0.01;
    }

    Gaps measure() {
        Gaps gaps{Eigen::ArrayXd(wanted_.size()), Eigen::ArrayXd(wanted_.size())};
        const std::vector<glm::vec4> samples = query_.evaluate(objects_, points_, true);
        for (Eigen::Index i = 0; i < wanted_.size(); ++i) {
            const glm::dvec4 sample = samples[static_cast<size_t>(i)];
            const double slope = glm::length(glm::dvec3(sample));
            gaps.factors[i] = 1 / (size_ * (std::isnormal(slope) ? slope : 1));
            gaps.distances[i] = sample.w * gaps.factors[i];
        }
        return gaps;
    }

    Eigen::ArrayXd residuals(const Gaps& gaps, Phase phase) const {
        if (phase == Phase::Field)
            return gaps.distances - wanted_;
        return (gaps.distances * wanted_ > 0).select(0, gaps.distances);
    }

    double lossOf(const Gaps& gaps) const {
        const Eigen::ArrayXd squares = residuals(gaps, phase_).square();
        const double scale = outlierGap_ * outlierGap_;
        return phase_ == Phase::Robust ? scale * (squares / scale).log1p().mean() : squares.mean();
    }

    void note(const Gaps& gaps) {
        const double loss = residuals(gaps, Phase::Surface).square().mean();
        if (!std::isfinite(loss))
            throw InputError("the shape's distances are NaN or infinite near the target; run `isograd check`");
        history.push_back({loss, read()});
    }

    /// A scan may lie anywhere, and steps are only as long as the shape.
    void moveOntoTarget(Gaps& gaps) {
        const Aabb& own = program.objects()[objects_.front()].worldBox;
        if (objects_.size() > 1 || !own.isBounded() || own.holds(target_.box.center()))
            return;
        const Record& placement = program.scene().objects[objects_.front()].placement;
        const uint32_t first = placement.word() + placement.layout->field("position")->offset;
        std::vector<float> moved = read();
        for (size_t i = 0; i < moved.size(); ++i)
            if (const uint32_t axis = numbers[i].value.word - first; axis < 3 && !numbers[i].isLocked)
                moved[i] += (target_.box.center() - own.center())[static_cast<int>(axis)];
        takeIfBetter(moved, gaps);
    }

    QuadraticModel linearize(const Gaps& gaps) {
        const Eigen::ArrayXd misses = residuals(gaps, phase_);
        Eigen::ArrayXd weights = (misses != 0 || wanted_ == 0).cast<double>() / static_cast<double>(misses.size());
        if (phase_ == Phase::Robust)
            weights /= 1 + (misses / outlierGap_).square();
        weights = weights.sqrt();
        for (Eigen::Index i = 0; i < misses.size(); ++i)
            points_[static_cast<size_t>(i)].w = static_cast<float>(weights[i] * gaps.factors[i]);
        const std::vector<float> rows = query_.jacobian(objects_, points_, parameters_);
        const auto count = static_cast<Eigen::Index>(parameters_.size());
        const Eigen::MatrixXd jacobian = Eigen::MatrixXf::Map(rows.data(), misses.size(), count).cast<double>();
        QuadraticModel model(parameters_.size());
        for (Eigen::Index j = 0; j < count; ++j) {
            model.gradient[j] = jacobian.col(j).dot((weights * misses).matrix());
            for (Eigen::Index k = 0; k <= j; ++k)
                model.curvature[j][k] = model.curvature[k][j] = jacobian.col(j).dot(jacobian.col(k));
        }
        return model;
    }

    bool takeIfBetter(const std::vector<float>& moved, Gaps& gaps) {
        const std::vector<float> start = read();
        write(moved);
        Gaps after = measure();
        if (lossOf(after) < lossOf(gaps)) {
            gaps = std::move(after);
            return true;
        }
        write(start);
        return false;
    }

    /// Tries ever shorter steps until one is better. Tells whether the gain is worth another.
    bool descend(Gaps& gaps) {
        const double before = lossOf(gaps);
        const StepLimits limits = stepLimits(program, numbers, *model_, before);
        for (int trial = 0; trial < kSurfaceTrials; ++trial, damping_ *= 6) {
            const std::optional<Vector> step = dampedStep(*model_, damping_, limits);
            std::vector<float> moved = read();
            for (size_t i = 0; step && i < moved.size(); ++i)
                moved[i] += static_cast<float>((*step)[i]);
            if (step && takeIfBetter(moved, gaps)) {
                damping_ = std::max(damping_ / 4, 1e-6);
                return lossOf(gaps) < 0.999 * before && before > 1e-13;
            }
        }
        return false;
    }

    std::vector<size_t> objects_;
    std::vector<Parameter> parameters_;
    TargetPoints target_;
    double size_;
    DistanceQuery query_;
    /// Those on the target come first. `wanted_` has the target's own distances at them.
    std::vector<glm::vec4> points_;
    Eigen::Index onSurface_;
    Eigen::ArrayXd wanted_;

    Phase phase_ = Phase::Field;
    int stepsInPhase_ = 0;
    uint32_t steps_ = 0;
    uint32_t stepsBefore_ = 0;
    double damping_ = 0;
    double outlierGap_ = 1;
    std::optional<QuadraticModel> model_;
};

} // namespace

std::unique_ptr<FitMethod> makeSurfaceFit(Program& program, const std::vector<Parameter>& parameters) {
    return std::make_unique<SurfaceFit>(program, parameters);
}

} // namespace isograd
