// Judges the field's derivative by each number of the shape.

#include "check/trial.h"

#include <fmt/format.h>

namespace isograd {

namespace {

/// One float of the shape, or a random direction among the entries of a tensor.
struct Parameter {
    Value value;
    /// Which number of the value.
    uint32_t index = 0;
    float number = 0;
    /// The longest step of its differences.
    float step = 0;

    uint32_t word() const { return value.word + index; }

    std::string path() const {
        const Field& field = *value.field;
        const std::string element =
            field.length > 0 && field.kind == FieldKind::Float ? fmt::format(".{}", index / field.components) : "";
        return value.path + element +
               (field.components > 1 ? fmt::format(".{}", "xyzw"[index % field.components]) : "");
    }
};

std::vector<Parameter> parametersOf(const Trial& trial) {
    std::vector<Parameter> parameters;
    for (const Value& value : trial.scene.valuesOf(trial.object.shape, "shape")) {
        if (value.field->kind == FieldKind::Tensor)
            parameters.push_back({value, 0, 0, 1e-3F * trial.survey.size()});
        if (value.field->kind != FieldKind::Float)
            continue;
        for (uint32_t i = 0; i < value.count; ++i) {
            const float number = trial.scene.parameters[value.word + i];
            const float usual =
                std::max(std::abs(number), value.range ? (value.range->high - value.range->low) / 10 : 0);
            parameters.push_back({value, i, number, 1e-3F * (usual > 0 ? usual : trial.survey.size())});
        }
    }
    return parameters;
}

/// Spreads over all samples. The stride is odd, since every other one lies on an axis or a mirror plane.
std::vector<GradientSample> someSamples(const Trial& trial, size_t count) {
    std::vector<GradientSample> samples;
    const size_t stride = trial.samples.size() / count | 1;
    for (size_t i = 0; i < trial.samples.size(); i += stride)
        if (trial.samples[i].isFinite())
            samples.push_back(trial.samples[i]);
    return samples;
}

/// A parameter may be a length, an angle or a frequency. This scales its step to move the surface as far as a step of
/// the point does.
void calibrateStep(Trial& trial, const std::vector<GradientSample>& samples, Parameter& parameter) {
    std::vector<Probe> probes;
    probes.reserve(samples.size());
    for (const GradientSample& sample : samples)
        probes.push_back({sample.p, parameter.word(), parameter.step});
    const std::vector<float> moved = trial.probe.distances(probes);
    float change = 0;
    for (size_t i = 0; i < samples.size(); ++i)
        change = std::fmax(change, std::abs(moved[i] - samples[i].distance));
    parameter.step *= std::clamp(1e-3F * trial.survey.size() / change, 1e-3F, 10.0F);
    parameter.step = std::max(parameter.step, 2e-4F * std::abs(parameter.number));
}

void judge(Trial& trial, const Parameter& parameter, const std::vector<GradientSample>& samples,
           const std::vector<Derivatives>& derivatives, const std::vector<Difference>& differences) {
    float typical = 0;
    for (const Difference& difference : differences)
        typical = std::max(typical, difference.least());

    Worst broken;
    Worst modes;
    Worst wrong;
    bool hasDerivative = false;
    for (size_t i = 0; i < samples.size(); ++i) {
        const Derivatives& by = derivatives[i];
        const Difference& difference = differences[i];
        hasDerivative |= by.forward != 0 || by.reverse != 0;
        if (!std::isfinite(by.forward) || !std::isfinite(by.reverse)) {
            broken.offer(1, i);
        } else if (!samples[i].isCrease() && !trial.isWithinStandoff(samples[i]) && !difference.isCrease(typical)) {
            const float allowed = kModeTolerance * std::max(typical, std::abs(by.reverse)) + difference.noise;
            modes.offer(std::abs(by.forward - by.reverse) - allowed, i);
            wrong.offer(difference.excess(by.reverse, typical), i);
        }
    }

    const auto add = [&](FindingKind kind, const Worst& worst, const std::string& what, const std::string& mend) {
        const size_t i = worst.index;
        trial.add({.kind = kind,
                   .fails = parameter.value.differentiable,
                   .parameter = parameter.value.path,
                   .message = fmt::format(fmt::runtime(what), parameter.path(), worst.count),
                   .mend = mend,
                   .point = samples[i].p,
                   .values = {reading("distance", samples[i].distance), reading(parameter.path(), parameter.number),
                              reading("bwd_diff", derivatives[i].reverse), reading("fwd_diff", derivatives[i].forward),
                              reading("differences", differences[i].central)}});
    };
    if (broken.count > 0)
        add(FindingKind::NotFinite, broken, "the derivative by {} is not finite at {} points",
            "Keep it out of divisions by zero, and of log and rsqrt at 0.");
    if (modes.isRepeated())
        add(FindingKind::ModesDisagree, modes, "bwd_diff and fwd_diff differ for {} at {} points", kModesMend);
    if (!wrong.isRepeated())
        return;
    if (!parameter.value.differentiable)
        add(FindingKind::MissingDerivative, wrong, "{} changes the field, and is declared no_diff",
            "None is needed, unless it is to be fitted.");
    else if (!hasDerivative)
        add(FindingKind::MissingDerivative, wrong, "{} changes the field but has no derivative",
            "Look for no_diff, detach() or [NoDiffThis]. If it is never to be fitted, declare the field no_diff.");
    // A wrong gradient spoils most of these too, and is the one to mend.
    else if (std::ranges::count(trial.report.findings, FindingKind::WrongGradient, &Finding::kind) == 0)
        add(FindingKind::WrongDerivative, wrong,
            "the derivative by {} differs from differences at {} points away from creases",
            "One use of this field has lost its derivative. Look for no_diff, detach() or a wrong custom derivative.");
}

} // namespace

void checkParameters(Trial& trial) {
    std::vector<Parameter> parameters = parametersOf(trial);
    trial.report.figures.parameters = static_cast<int>(parameters.size());
    // A shape of many parts gets fewer points for each number.
    const auto effort = static_cast<size_t>(trial.effort);
    const std::vector<GradientSample> samples = someSamples(
        trial, std::clamp<size_t>(8 * effort / (parameters.size() + 1), 32, std::max<size_t>(effort / 4, 32)));

    for (Parameter& parameter : parameters) {
        calibrateStep(trial, samples, parameter);
        std::vector<Probe> probes;
        std::vector<DifferenceQuery> queries;
        for (const GradientSample& sample : samples) {
            probes.push_back({sample.p, parameter.word(), parameter.step});
            const float scale = std::max({trial.survey.size(), magnitude(sample.p), std::abs(sample.distance)});
            queries.push_back({probes.back(), parameter.number, sample.distance, scale});
        }
        judge(trial, parameter, samples, trial.probe.derivatives(probes), measureDifferences(trial.probe, queries));
    }
}

} // namespace isograd
