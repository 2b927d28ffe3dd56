#include "check/survey.h"

#include <array>

namespace isograd {

namespace {

/// The search for a surface starts at distances between these from the origin.
constexpr float kNearestStart = 1e-4F;
constexpr float kFarthestStart = 1e6F;
/// A surface that reaches this far counts as endless.
constexpr float kEndless = 1e5F;
constexpr int kNewtonSteps = 20;

/// A point on its way to the surface.
struct Walker {
    glm::vec3 p{};
    /// The projection onto the line or the plane that it keeps to.
    glm::mat3 freedom{1};
    float stride = 0;
    glm::vec3 normal{0, 1, 0};
};

/// Projections onto the axes, the planes between them, and the diagonal lines and planes.
std::vector<glm::mat3> symmetries() {
    constexpr std::array<glm::vec3, 7> kLines = {
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 1}}};
    std::vector<glm::mat3> projections;
    for (const glm::vec3 line : kLines) {
        const glm::mat3 ontoLine = glm::outerProduct(line, line) / glm::dot(line, line);
        projections.push_back(ontoLine);
        projections.push_back(glm::mat3(1) - ontoLine);
    }
    return projections;
}

void noteSigns(Survey& survey, const std::vector<float>& distances) {
    survey.hasInside |= std::ranges::any_of(distances, [](float d) { return d < 0; });
    survey.hasOutside |= std::ranges::any_of(distances, [](float d) { return d > 0; });
}

/// Newton's method with forward differences. Returns the walkers that arrive. `size` is 0 while it is unknown.
std::vector<Walker> walkToSurface(ShapeProbe& probe, std::vector<Walker> walkers, float size, Survey& survey) {
    std::vector<Walker> arrived;
    for (int step = 0; step < kNewtonSteps && !walkers.empty(); ++step) {
        std::vector<Probe> probes;
        for (const Walker& walker : walkers) {
            const float shift = std::max(0.01F * walker.stride, 3e-5F * std::max(size, magnitude(walker.p)));
            probes.insert(probes.end(), {{walker.p, 0, shift}, {walker.p, 1, shift}, {walker.p, 2, shift}, {walker.p}});
        }
        const std::vector<float> d = probe.distances(probes);
        noteSigns(survey, d);

        std::vector<Walker> moving;
        for (size_t i = 0; i < d.size(); i += 4) {
            Walker walker = walkers[i / 4];
            const float distance = d[i + 3];
            const glm::vec3 gradient =
                walker.freedom * (glm::vec3(d[i], d[i + 1], d[i + 2]) - distance) / probes[i].shift;
            const float slope = glm::length(gradient);
            if (!std::isfinite(slope) || slope == 0)
                continue;
            // Across a jump the slope seems huge, so only so much of it counts.
            const float error = std::abs(distance) / std::min(slope, 8.0F) / std::max(size, magnitude(walker.p));
            walker.normal = gradient / slope;
            if (error < (step + 1 < kNewtonSteps ? 3e-7F : 1e-5F)) {
                arrived.push_back(walker);
                continue;
            }
            walker.stride = std::min(std::abs(distance) / slope, 4 * std::max(size, magnitude(walker.p)));
            walker.p -= std::copysign(walker.stride, distance) * walker.normal;
            moving.push_back(walker);
        }
        walkers = std::move(moving);
    }

    // A thin wall is inside only just behind its surface.
    std::vector<glm::vec3> beside;
    for (const Walker& walker : arrived)
        for (const float side : {-3e-6F, 3e-6F})
            beside.push_back(walker.p + side * std::max(size, magnitude(walker.p)) * walker.normal);
    noteSigns(survey, probe.distancesAt(beside));
    return arrived;
}

/// How far from the surface one gets within the survey's box.
float farthestWithin(const Survey& survey, ShapeProbe& probe, SeededRandom& random) {
    std::vector<glm::vec3> points(64);
    std::ranges::generate(points, [&] { return survey.pointAround(random); });
    float farthest = 0;
    for (const float distance : probe.distancesAt(points))
        farthest = std::fmax(farthest, std::abs(distance));
    return farthest;
}

/// Finds the box, from starts at every scale.
void locate(ShapeProbe& probe, int count, SeededRandom& random, Survey& survey) {
    std::vector<Walker> walkers(static_cast<size_t>(count));
    for (Walker& walker : walkers) {
        walker.stride = random.logUniform(kNearestStart, kFarthestStart);
        walker.p = walker.stride * random.direction();
    }
    walkers = walkToSurface(probe, walkers, 0, survey);
    if (walkers.empty())
        return;

    glm::vec3 low = walkers[0].p;
    glm::vec3 high = low;
    glm::vec3 nearest = low;
    for (const Walker& walker : walkers) {
        low = glm::min(low, walker.p);
        high = glm::max(high, walker.p);
        nearest = magnitude(walker.p) < magnitude(nearest) ? walker.p : nearest;
    }
    // A fine pattern without end is nowhere far from its surface. It may seem to end where floats lose its period.
    Survey cube;
    cube.center = (low + high) / 2.0F;
    cube.halfSize = glm::vec3(magnitude(high - low));
    SeededRandom aside = random;
    const bool isEndless =
        magnitude(high - low) > kEndless || farthestWithin(cube, probe, aside) < 1e-3F * magnitude(high - low);
    survey.center = isEndless ? nearest : (low + high) / 2.0F;
    survey.halfSize = isEndless ? glm::vec3(1 + magnitude(nearest)) : (high - low) / 2.0F;
    if (isEndless) // A few repeats are enough.
        survey.halfSize = glm::min(survey.halfSize, 10 * farthestWithin(survey, probe, random));
    // A point has no size of its own.
    survey.halfSize = glm::max(survey.halfSize, 1e-4F * magnitude(survey.center) + 1e-9F);
    survey.surface.push_back(nearest);
}

} // namespace

Survey surveyShape(ShapeProbe& probe, int count, SeededRandom& random) {
    Survey survey;
    locate(probe, 256, random, survey);
    if (!survey.hasSurface())
        locate(probe, 4096, random, survey);
    const float size = survey.size();

    // A symmetry is about the origin, or else about the shape's own centre.
    const bool holdsOrigin = magnitude(survey.center) < size;
    const std::vector<glm::mat3> projections = symmetries();
    std::vector<Walker> walkers;
    survey.around = {holdsOrigin ? glm::vec3(0) : survey.center};
    for (size_t i = 0; i < static_cast<size_t>(count); ++i) {
        const glm::mat3 freedom = i % 2 == 0 ? projections[i / 2 % projections.size()] : glm::mat3(1);
        const glm::vec3 pivot = holdsOrigin && random.uniform() < 0.8F ? glm::vec3(0) : survey.center;
        survey.around.push_back(pivot + freedom * (survey.pointAround(random) - pivot));
        walkers.push_back({survey.around.back(), freedom, 0.1F * size});
    }

    for (const Walker& walker : walkToSurface(probe, walkers, size, survey)) {
        if (magnitude(walker.p - survey.center) > 2 * size)
            continue;
        survey.surface.push_back(walker.p);
        const float height = random.uniform() < 0.15F ? 0 : size * random.logUniform(1e-6F, 1e-3F);
        survey.near.push_back(walker.p + height * walker.normal);
    }
    return survey;
}

} // namespace isograd
