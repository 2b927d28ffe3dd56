#include "check/check.h"

#include "base/cancellation.h"
#include "check/trial.h"
#include "compiler/renaming.h"
#include "isograd/error.h"

#include <map>
#include <set>

namespace isograd {

namespace {

/// Points of each kind. A scene may have thousands of shapes of one type, so only the first is tested in full.
constexpr int kFullEffort = 2048;
constexpr int kSeededEffort = 512;
constexpr int kRepeatEffort = 128;

/// Gives every field of the shape that has a range a random value in it.
std::vector<Reading> seedValues(Scene& scene, const Record& shape, SeededRandom& random) {
    std::vector<Reading> seeded;
    for (const Value& value : scene.valuesOf(shape, "shape")) {
        if (!value.range || value.field->kind == FieldKind::Tensor)
            continue;
        const bool isWhole = value.field->kind != FieldKind::Float;
        Reading& chosen = seeded.emplace_back(Reading{value.path});
        for (uint32_t i = 0; i < value.count; ++i) {
            float number = random.uniform(value.range->low, value.range->high + (isWhole ? 1 : 0));
            number = isWhole ? std::floor(number) : number;
            if (value.limits)
                number = std::min(std::max(number, value.limits->low), value.limits->high);
            scene.parameters[value.word + i] = chosen.numbers.emplace_back(number);
        }
    }
    return seeded;
}

void run(Trial& trial) {
    throwIfCancelled();
    trial.probe.select(trial.scene, trial.object.shape);
    trial.survey = surveyShape(trial.probe, trial.effort, trial.random);
    std::vector<glm::vec3> points = trial.survey.near;
    points.insert(points.end(), trial.survey.around.begin(), trial.survey.around.end());
    trial.samples = measureGradients(trial.probe, points, trial.survey.size());

    checkSurface(trial);
    checkGradients(trial);
    checkParameters(trial);
    checkSlope(trial);
    checkClaims(trial);
}

void checkObject(ShapeProbe& probe, const Scene& scene, const Object& object, bool isFirstOfType,
                 const ShapeCheckOptions& options, ShapeReport& report) {
    SeededRandom random(options.seed);
    Trial own = {probe, scene, object, report, random, isFirstOfType ? kFullEffort : kRepeatEffort};
    run(own);
    if (options.pictures && (isFirstOfType || !report.passed()))
        drawPictures(own);
    // A shader's ranges are only our guesses, for sliders.
    if (!isFirstOfType || scene.isShader(*object.shape.layout))
        return;

    Scene variant = scene;
    for (int i = 1; i <= options.variants; ++i) {
        Trial trial = {probe,
                       variant,
                       object,
                       report,
                       SeededRandom(options.seed + static_cast<uint64_t>(i)),
                       kSeededEffort,
                       seedValues(variant, object.shape, random)};
        if (trial.seeded.empty())
            break;
        run(trial);
    }
}

} // namespace

void Trial::add(Finding finding) {
    finding.seeded = seeded;
    // One singular point spoils the derivatives by all parameters, so it is reported once.
    const auto known = std::ranges::find_if(report.findings, [&](const Finding& other) {
        return other.kind == finding.kind &&
               (other.parameter == finding.parameter || finding.kind == FindingKind::NotFinite);
    });
    if (known == report.findings.end())
        report.findings.push_back(std::move(finding));
    else if (std::pair(finding.fails, finding.safeSlope) > std::pair(known->fails, known->safeSlope))
        *known = std::move(finding);
}

CheckReport checkScene(Context& context, const Scene& scene, const ShapeCheckOptions& options) {
    if (scene.objects.empty())
        throw InputError(scene.file.string() + ": there is nothing to check, as the scene has no objects");
    ShapeProbe probe(context, scene);
    CheckReport report = checkScene(probe, scene, options);
    report.device = context.device().info().name;
    return report;
}

CheckReport checkScene(ShapeProbe& probe, const Scene& scene, const ShapeCheckOptions& options) {
    const std::span<const Object> objects =
        options.object.empty() ? std::span(scene.objects) : std::span(&scene.object(options.object), 1);

    CheckReport report = {.source = scene.file.string()};
    std::map<std::pair<uint64_t, float>, size_t> reported;
    std::set<const Layout*> types;
    for (size_t i = 0; i < objects.size(); ++i) {
        const Object& object = objects[i];
        if (scene.isStaged && options.object.empty() && object.name == "floor" && objects.size() > 1)
            continue;
        const auto [entry, isNew] = reported.try_emplace(
            {scene.hash(object.shape), scene.getFloat(object.placement, "slope")}, report.shapes.size());
        if (!isNew) {
            report.shapes[entry->second].alike.push_back(object.name);
            continue;
        }
        if (options.progress)
            options.progress(static_cast<double>(i) / static_cast<double>(objects.size()));
        report.shapes.push_back(
            {.object = scene.isStaged ? "" : object.name, .type = withUsersNames(object.shape.layout->name)});
        checkObject(probe, scene, object, types.insert(object.shape.layout).second, options, report.shapes.back());
    }
    return report;
}

} // namespace isograd
