// Holds a shape's own `bounds` and `intersect` against its `dist`.

#include "base/aabb.h"
#include "check/trial.h"

#include <fmt/format.h>

namespace isograd {

namespace {

constexpr size_t kStops = 24;

void checkBounds(Trial& trial, const Claims& claims) {
    std::vector<glm::vec3> solid = trial.survey.surface;
    for (const GradientSample& sample : trial.samples)
        if (sample.distance < 0)
            solid.push_back(sample.p);

    const bool areNumbers = !glm::any(glm::isnan(claims.low)) && !glm::any(glm::isnan(claims.high));
    Worst outside;
    for (size_t i = 0; i < solid.size(); ++i) {
        const float gap =
            areNumbers ? glm::distance(solid[i], glm::min(glm::max(solid[i], claims.low), claims.high)) : kInfinity;
        outside.offer(gap - 1e-4F * std::max(trial.survey.size(), magnitude(solid[i])), i);
    }
    if (outside.count == 0)
        return;
    const glm::vec3 p = solid[outside.index];
    trial.add({.kind = FindingKind::WrongBounds,
               .message = fmt::format("bounds() leaves out {} of {} points of the solid", outside.count, solid.size()),
               .mend = "Widen the box, or remove the override: isograd then finds the bounds from dist().",
               .point = p,
               .values = {reading("distance", trial.probe.distancesAt({p})[0]), reading("low", claims.low),
                          reading("high", claims.high)}});
}

/// From around and inside the shape and from far away, at its surface, past it and along the axes.
std::vector<RayProbe> makeRays(Trial& trial) {
    const Survey& survey = trial.survey;
    SeededRandom& random = trial.random;
    std::vector<RayProbe> rays;
    for (size_t i = 0; i < static_cast<size_t>(trial.effort) / 2; ++i) {
        const glm::vec3 target = i % 2 == 0 ? survey.surface[i % survey.surface.size()] : survey.pointAround(random);
        glm::vec3 direction = random.direction();
        if (i % 10 == 1)
            direction = glm::mat3(i % 20 == 1 ? 1 : -1)[static_cast<int>(i % 3)];
        const float away = survey.size() * (i % 7 == 0 ? 100 : random.uniform(0.01F, 1.5F));
        rays.push_back({target - away * direction, away + 2 * survey.size(), direction, 1e-6F * survey.size()});
    }
    return rays;
}

/// Where to measure along a ray: its origin, the claimed hit, just past the marched one, and evenly before the claim.
std::array<float, kStops> stopsAlong(const RayProbe& ray, const Claims& claims, float size) {
    const float end = claims.hit > 0 ? std::min(claims.hit, ray.far) : 0;
    const float start = std::min(std::max(ray.far - 4 * size, 0.0F), end);
    std::array<float, kStops> stops = {0, claims.hit < kInfinity ? claims.hit : 0,
                                       std::min(claims.marched + 0.005F * size, end)};
    for (size_t i = 3; i < kStops; ++i)
        stops[i] = glm::mix(start, end, static_cast<float>(i - 2) / (kStops - 2));
    return stops;
}

void checkHits(Trial& trial) {
    const float size = trial.survey.size();
    const std::vector<RayProbe> rays = makeRays(trial);
    const std::vector<Claims> claims = trial.probe.claims(rays);
    if (std::ranges::none_of(claims, &Claims::hasHit))
        return;
    std::vector<glm::vec3> points;
    for (size_t i = 0; i < rays.size(); ++i)
        for (const float t : stopsAlong(rays[i], claims[i], size))
            points.push_back(rays[i].origin + t * rays[i].direction);
    const std::vector<float> distances = trial.probe.distancesAt(points);

    // Indexed by stop.
    Worst wrong;
    int wrongRays = 0;
    for (size_t i = 0; i < rays.size(); ++i) {
        const Claims& claim = claims[i];
        const size_t first = i * kStops;
        const float tolerance = 2e-4F * size + 2e-6F * (magnitude(rays[i].origin) + magnitude(points[first + 1]));
        if (claim.hasHit == 0 || std::abs(distances[first]) < tolerance)
            continue;
        ++trial.report.figures.rays;
        const int before = wrong.count;
        if (!(claim.hit > 0))
            wrong.offer(kInfinity, first);
        else if (claim.hit < kInfinity)
            wrong.offer(std::abs(distances[first + 1]) - tolerance, first + 1);
        const float side = distances[first] < 0 ? -1 : 1;
        for (size_t stop = first + 2; stop < first + kStops; ++stop)
            wrong.offer(-side * distances[stop] - tolerance, stop);
        wrongRays += wrong.count > before ? 1 : 0;

        // A ray that grazes the surface may hit it or not.
        const float approach = side * (distances[first + kStops - 1] - distances[first + 1]) /
                               glm::distance(points[first + kStops - 1], points[first + 1]);
        const bool isSquare = claim.hit < rays[i].far && approach > 0.9F;
        trial.report.figures.marchMisses += isSquare && std::abs(claim.marched - claim.hit) > 2 * tolerance ? 1 : 0;
    }
    if (wrongRays == 0)
        return;

    const size_t ray = wrong.index / kStops;
    const size_t stop = wrong.index % kStops;
    const char* how = stop == 0   ? "a t that is not above 0"
                      : stop == 1 ? "a point off the surface"
                                  : "a miss or a later hit after the ray has crossed the surface";
    trial.add({.kind = FindingKind::WrongHit,
               .message = fmt::format("intersect() disagrees with dist() for {} of {} rays: it returns {}", wrongRays,
                                      rays.size(), how),
               .mend = "Return the least t > 0 at which the ray enters or leaves the solid, also from inside, and "
                       "kInfinity for a miss. Or remove the override: isograd then marches.",
               .point = points[wrong.index],
               .values = {reading("distance", distances[wrong.index]), reading("origin", rays[ray].origin),
                          reading("direction", rays[ray].direction), reading("intersect", claims[ray].hit),
                          reading("march", claims[ray].marched)}});
}

} // namespace

void checkClaims(Trial& trial) {
    if (!trial.survey.hasSurface())
        return;
    const Claims claims = trial.probe.claims({RayProbe{}})[0];
    if (claims.hasBounds != 0)
        checkBounds(trial, claims);
    checkHits(trial);
}

} // namespace isograd
