#include "mesh/thin_parts.h"

#include "base/sampling.h"
#include "mesh/surface_search.h"

namespace isograd {
namespace {

constexpr std::size_t kStarts = std::size_t{1} << 16;
constexpr int kNewtonSteps = 4;
/// Depths are tried from `kCellsAcrossAWire` down, each half of the last.
constexpr int kHalvings = 15;
constexpr int kBisections = 5;
constexpr double kLeastShare = 1e-3;

/// A way from a point of the surface into the solid, or away from it.
struct Sounding {
    glm::vec3 start;
    glm::vec3 direction;
    bool isIntoSolid;
    /// The first is on the side that the way sets out into, and the second beyond it.
    float within = 0;
    float beyond = 0;

    glm::vec3 at(float depth) const { return start + depth * direction; }
    /// How far a value of the field is on that side.
    float inward(float field) const { return isIntoSolid ? -field : field; }
};

template <typename Point>
std::vector<glm::vec3> pointsOf(const std::vector<Sounding>& soundings, Point point) {
    std::vector<glm::vec3> points(soundings.size());
    std::ranges::transform(soundings, points.begin(), point);
    return points;
}

/// Moves the points that are within a cell of the surface onto it. Returns a pair of soundings for each.
std::vector<Sounding> reachSurface(GridField& field, std::vector<glm::vec3> points) {
    std::vector<Sounding> soundings;
    for (int step = 1; step <= kNewtonSteps; ++step) {
        const std::vector<FieldSample> samples = field.samples(points);
        std::vector<glm::vec3> moved;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const float slope = glm::length(samples[i].gradient);
            const float height = samples[i].distance / slope;
            if (!(std::abs(height) < 1))
                continue;
            const glm::vec3 normal = samples[i].gradient / slope;
            // Until the last step a point keeps off the surface, where gradients are sound.
            moved.push_back(points[i] - (step < kNewtonSteps ? 0.8F : 1) * height * normal);
            if (step == kNewtonSteps)
                soundings.insert(soundings.end(), {{moved.back(), -normal, true}, {moved.back(), normal, false}});
        }
        points = std::move(moved);
    }
    return soundings;
}

/// Keeps those that come out at a second surface, and brackets it. `noise` is the field's rounding.
void keepCrossing(GridField& field, std::vector<Sounding>& soundings, float noise) {
    for (int halvings = kHalvings; halvings >= 0; --halvings) {
        const float depth = std::ldexp(kCellsAcrossAWire, -halvings);
        const auto values = field.distances(pointsOf(soundings, [&](const Sounding& way) { return way.at(depth); }));
        for (std::size_t i = 0; i < soundings.size(); ++i) {
            Sounding& way = soundings[i];
            if (way.beyond == 0 && way.inward(values[i]) > noise)
                way.within = depth;
            else if (way.beyond == 0 && way.within > 0 && way.inward(values[i]) < -noise)
                way.beyond = depth;
        }
    }
    std::erase_if(soundings, [](const Sounding& way) { return way.beyond == 0; });

    const auto middle = [](const Sounding& way) { return (way.within + way.beyond) / 2; };
    for (int i = 0; i < kBisections; ++i) {
        const auto values =
            field.distances(pointsOf(soundings, [&](const Sounding& way) { return way.at(middle(way)); }));
        for (std::size_t k = 0; k < soundings.size(); ++k) {
            Sounding& way = soundings[k];
            (way.inward(values[k]) > 0 ? way.within : way.beyond) = middle(way);
        }
    }
}

/// The thicknesses of those whose two faces are so nearly parallel that it changes by an eighth or less along a cell.
std::vector<float> wallThicknesses(GridField& field, const std::vector<Sounding>& soundings) {
    const auto samples = field.samples(pointsOf(soundings, [](const Sounding& way) { return way.at(way.beyond); }));
    std::vector<float> thicknesses;
    for (std::size_t i = 0; i < soundings.size(); ++i) {
        const Sounding& way = soundings[i];
        const glm::vec3 parallel = way.isIntoSolid ? way.direction : -way.direction;
        if (glm::distance(glm::normalize(samples[i].gradient), parallel) < std::min(way.beyond, kCellsAcrossAWall) / 8)
            thicknesses.push_back(way.beyond);
    }
    return thicknesses;
}

} // namespace

ThinParts findThinParts(GridField& field) {
    const std::vector<GridKey> blocks = blocksNearSurface(field);
    if (blocks.empty())
        return {};
    SeededRandom random(0);
    std::vector<glm::vec3> starts(kStarts);
    for (std::size_t i = 0; i < kStarts; ++i)
        starts[i] =
            glm::vec3(blocks[i * blocks.size() / kStarts].point()) + (random.inCube() + 1.0F) * (kBlockCells / 2.0F);

    std::vector<Sounding> soundings = reachSurface(field, std::move(starts));
    const double onSurface = static_cast<double>(soundings.size()) / 2;
    const double volume = static_cast<double>(blocks.size()) * kBlockCells * kBlockCells * kBlockCells;
    // The starts that count fill a layer of two cells.
    ThinParts thin{.area = volume * onSurface / kStarts / 2};

    keepCrossing(field, soundings, 2 * field.precision() / field.cellSize());
    std::vector<float> thicknesses = wallThicknesses(field, soundings);
    std::ranges::sort(thicknesses);
    if (const auto spared = static_cast<std::size_t>(kLeastShare * onSurface); thicknesses.size() > spared)
        thin.thickness = thicknesses[spared];
    return thin;
}

} // namespace isograd
