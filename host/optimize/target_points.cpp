#include "optimize/target_points.h"

#include "base/sampling.h"
#include "geometry/topology.h"
#include "geometry/winding.h"
#include "io/mesh_sources.h"
#include "isograd/error.h"

#include <fmt/core.h>

namespace isograd {
namespace {

constexpr size_t kSurfacePoints = 8192;
constexpr size_t kPointsAround = 4096;

std::vector<glm::vec3> pointsOn(const Mesh& mesh, SeededRandom& random) {
    std::vector<glm::vec3> points;
    const double area = mesh.area();
    if (area == 0) {
        // One at random from each run, since a scanner's order has a period.
        const size_t count = std::min(mesh.positions.size(), kSurfacePoints);
        const size_t run = mesh.positions.size() / count;
        for (size_t i = 0; i < count; ++i)
            points.push_back(mesh.positions[i * mesh.positions.size() / count +
                                            static_cast<size_t>(random.uniform() * 0.999F * static_cast<float>(run))]);
        return points;
    }
    double due = random.uniform();
    for (const Triangle& triangle : mesh.triangles) {
        for (due += kSurfacePoints * glm::length(mesh.areaVector(triangle)) / area; due >= 1; due -= 1) {
            const glm::vec3 onEdge =
                glm::mix(mesh.positions[triangle[1]], mesh.positions[triangle[2]], random.uniform());
            points.push_back(glm::mix(mesh.positions[triangle[0]], onEdge, std::sqrt(random.uniform())));
        }
    }
    return points;
}

/// None for a scan of one side, which says nothing of where the solid ends.
std::vector<glm::vec4> pointsAround(Mesh mesh, const TargetPoints& target, SeededRandom& random) {
    Topology(mesh).orient(mesh);
    const WindingField winding(mesh);
    const float size = largest(target.box.size());
    std::vector<glm::vec4> points;
    size_t inside = 0;
    for (size_t i = 0; i < kPointsAround; ++i) {
        const glm::vec3 near = target.onSurface[i * target.onSurface.size() / kPointsAround];
        const glm::vec3 p = i % 2 == 0
                                ? near + 0.1F * size * random.inCube()
                                : target.box.center() + (0.5F * target.box.size() + 0.3F * size) * random.inCube();
        const double number = std::abs(winding.at(p));
        if (number > 0.15 && number < 0.85)
            continue;
        float least = kInfinity;
        for (const glm::vec3 other : target.onSurface)
            least = std::min(least, glm::dot(p - other, p - other));
        points.emplace_back(p, (number > 0.5 ? -1.0F : 1.0F) * std::sqrt(least));
        inside += number > 0.5 ? 1 : 0;
    }
    return 4 * (kPointsAround - points.size()) < inside ? points : std::vector<glm::vec4>();
}

} // namespace

TargetPoints sampleTarget(const FitSurface& target) {
    try {
        const std::shared_ptr<const HashedMesh> read = MeshSources().mesh(target.file);
        SeededRandom random(1);
        TargetPoints points{.onSurface = pointsOn(read->mesh, random)};
        // A scan's stray points must not set the size.
        for (int axis = 0; axis < 3; ++axis) {
            std::vector<float> values;
            for (const glm::vec3 p : points.onSurface)
                values.push_back(p[axis]);
            std::ranges::sort(values);
            const size_t strays = read->mesh.triangles.empty() ? values.size() / 50 : 0;
            points.box.low[axis] = values[strays];
            points.box.high[axis] = values[values.size() - 1 - strays];
        }
        if (largest(points.box.size()) == 0)
            throw InputError("all its points are one");
        if (!read->mesh.triangles.empty())
            points.around = pointsAround(read->mesh, points, random);
        return points;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", target.location, error.what()));
    }
}

} // namespace isograd
