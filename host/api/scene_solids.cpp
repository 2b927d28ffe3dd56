// What a LoadedScene does with its shapes: distances, checks, meshes, exports and fits.

#include "api/jobs.h"
#include "api/scene_state.h"

#include <fmt/core.h>

namespace isograd {
namespace {

/// The points, each with its weight in w.
std::vector<glm::vec4> weighted(std::span<const Float3> points, std::span<const float> weights = {}) {
    std::vector<glm::vec4> result(points.size());
    for (size_t i = 0; i < points.size(); ++i) {
        requireFinite(points[i], "points");
        result[i] = {points[i][0], points[i][1], points[i][2], weights.empty() ? 0 : weights[i]};
    }
    return result;
}

} // namespace

Distances LoadedScene::distances(std::span<const Float3> points, const std::optional<std::string>& object,
                                 bool withGradients, const Monitor& monitor) {
    return guarded(monitor, [&] {
        const std::vector<size_t> objects = state_->scene().chooseObjects(state_->chosenObject(object), "measure");
        DistanceQuery& query = madeOnce(state_->tools.distances, state_->upToDate());
        Distances result;
        result.values.reserve(points.size());
        for (const glm::vec4& sample : query.evaluate(objects, weighted(points), withGradients)) {
            result.values.push_back(sample.w);
            if (withGradients)
                result.gradients.push_back({sample.x, sample.y, sample.z});
        }
        return result;
    });
}

Gradient LoadedScene::distanceGradient(const std::vector<std::string>& paths, std::span<const Float3> points,
                                       std::span<const float> weights, const std::optional<std::string>& object,
                                       const Monitor& monitor) {
    return guarded(monitor, [&] {
        if (weights.size() != points.size())
            throw InputError(fmt::format("there are {} points, and {} weights", points.size(), weights.size()));
        requireFinite(weights, "weights");
        const std::vector<size_t> objects = state_->scene().chooseObjects(state_->chosenObject(object), "measure");
        const GradientLayout layout(state_->scene(), paths);
        DistanceQuery& query = madeOnce(state_->tools.distances, state_->upToDate());
        return layout.byPath(query.reverse(objects, weighted(points, weights), layout.parameters(), layout.tensors()),
                             state_->program->tensors());
    });
}

FitResult LoadedScene::fit(const std::filesystem::path& report, const Monitor& monitor) {
    return guarded(monitor, [&] {
        requireReportFile(report);
        if (!report.empty())
            requireOutput(report);
        // A fit takes its program over, so it gets one of its own.
        Program program(*state_->context, state_->settledScene());
        return runFit(program, report, monitor, [&](const FitResult& fitted) {
            for (const auto& [path, numbers] : fitted.parameters)
                set(path, std::vector<double>(numbers.begin(), numbers.end()));
            for (const Value& value : program.scene().fit->parameters)
                if (value.field->kind == FieldKind::Tensor)
                    setTensor(value.path, program.tensors().download(program.scene().tensorIndex(value)));
        });
    });
}

CheckResult LoadedScene::check(const CheckOptions& options, const Monitor& monitor) {
    return guarded(monitor, [&] {
        CheckOptions chosen = options;
        if (chosen.object.empty())
            chosen.object = state_->chosenObject({}).value_or("");
        return runCheck(*state_->context, state_->scene(), chosen, monitor);
    });
}

MeshResult LoadedScene::mesh(const MeshOptions& options, const Monitor& monitor) {
    return guarded(monitor, [&] {
        requireMeshFile(options.output);
        if (!options.output.empty())
            requireOutput(options.output);
        MeshOptions chosen = options;
        chosen.object = state_->chosenObject(options.object);
        if (options.time) {
            Scene moment = state_->settledScene();
            moment.setTime(static_cast<float>(*options.time));
            Program program(*state_->context, std::move(moment));
            Mesher mesher(program);
            return runMesher(mesher, chosen, monitor);
        }
        return runMesher(madeOnce(state_->tools.mesher, state_->upToDate()), chosen, monitor);
    });
}

std::string LoadedScene::exportShader(const ExportOptions& options, const Monitor& monitor) {
    return guarded(monitor, [&] {
        ExportOptions chosen = options;
        chosen.object = state_->chosenObject(options.object);
        return runExport(*state_->context, state_->scene(), chosen);
    });
}

} // namespace isograd
