#include "program/field_survey.h"

#include "base/sampling.h"
#include "program/box_sweep.h"

namespace isograd {
namespace {

/// Each shape gets its share of the first, within the other two.
constexpr size_t kWalkersInAll = size_t{1} << 17;
constexpr size_t kFewestWalkers = 12;
constexpr size_t kMostWalkers = 1536;

/// A walker that looks for other parts of the solid starts at the best of this many points.
constexpr size_t kScoutsPerWalker = 64;

constexpr int kMaxSteps = 32;
constexpr int kLooks = 12;

/// Newton's steps are this much too long, so that they land on both sides of a surface in turn.
constexpr float kOvershoot = 0.1F;

/// A slope is taken over at least this share of the shape's size. A jump in the field then has a finite one.
constexpr float kShortestRun = 4e-3F;

/// The slope of an endless field is that within this distance of its origin.
constexpr float kEndlessReach = 1e3F;

/// Where a shape's slope is measured.
struct Region {
    Aabb box;
    /// Half of its longest side; 1 if it has no end.
    float size = 1;
    bool isEndless = true;

    static Region around(const Aabb& box) {
        if (box.isEmpty() || isOpen(box))
            return {{glm::vec3(-kEndlessReach), glm::vec3(kEndlessReach)}};
        const float size = std::max(largest(box.size()) / 2, 1e-12F);
        return {box.grown(0.05F * size), size, false};
    }

    /// The size, or more where floats are too coarse for it.
    float scaleAt(glm::vec3 p) const { return std::max(size, 0.01F * magnitude(p)); }
};

/// A point on its way to the surface.
struct Walker {
    size_t shape = 0;
    glm::vec3 p{};
    float stride = 0;
    /// At the point before.
    float field = 0;
    glm::vec3 normal{};
    float slope = 0;
    bool wasInside = false;
};

class Surveyor {
public:
    Surveyor(FieldProbe& probe, std::span<const ShapeBox> boxes) : probe_(probe), boxes_(boxes), found_(boxes.size()) {
        for (const ShapeBox& asked : boxes)
            regions_.push_back(Region::around(asked.box));
    }

    std::vector<FieldSurvey> run() {
        const size_t each =
            std::clamp(kWalkersInAll / std::max<size_t>(boxes_.size(), 1), kFewestWalkers, kMostWalkers);
        for (size_t shape = 0; shape < boxes_.size();) {
            std::vector<Walker> walkers;
            const size_t first = shape;
            for (; shape < boxes_.size() && walkers.size() < kWalkersInAll; ++shape)
                release(shape, each, walkers);
            scout(first, shape, each / 6, walkers);
            lookAround(walk(std::move(walkers)));
        }
        return found_;
    }

private:
    void release(size_t shape, size_t count, std::vector<Walker>& walkers) const {
        const Region& region = regions_[shape];
        SeededRandom random(1);
        for (size_t i = 0; i < count; ++i) {
            const float far = i % 3 == 0 ? random.logUniform(1e-4F, 1e5F) : random.logUniform(0.1F, kEndlessReach);
            if (i % 3 == 0 || region.isEndless)
                walkers.push_back({shape, far * random.direction(), far});
            else
                walkers.push_back(
                    {shape, region.box.center() + region.box.size() / 2.0F * random.inCube(), region.size});
        }
    }

    /// A steep part outside the box draws few walkers. Near it, though, the field is lower than the box explains.
    void scout(size_t first, size_t end, size_t count, std::vector<Walker>& walkers) {
        std::vector<ShapePoint> points;
        std::vector<size_t> shapes;
        for (size_t shape = first; shape < end; ++shape) {
            const Region& region = regions_[shape];
            SeededRandom random(3);
            for (size_t i = 0; !region.isEndless && i < count * kScoutsPerWalker; ++i) {
                const float away = region.size * random.logUniform(0.5F, 32);
                points.push_back({boxes_[shape].shape, region.box.center() + away * random.direction()});
            }
            shapes.resize(points.size() / kScoutsPerWalker, shape);
        }
        const std::vector<float> values = probe_.evaluate(points);
        for (size_t group = 0; group < shapes.size(); ++group) {
            const Region& region = regions_[shapes[group]];
            const auto explained = [&](size_t i) {
                const float toBox =
                    glm::distance(points[i].p, glm::clamp(points[i].p, region.box.low, region.box.high));
                return toBox > 0 && std::isfinite(values[i]) ? values[i] / toBox : kInfinity;
            };
            size_t best = group * kScoutsPerWalker;
            for (size_t i = best; i < (group + 1) * kScoutsPerWalker; ++i)
                best = explained(i) < explained(best) ? i : best;
            walkers.push_back({shapes[group], points[best].p, region.size});
        }
    }

    /// Returns those that reach a surface, each with the field at its last point.
    std::vector<Walker> walk(std::vector<Walker> walkers) {
        std::vector<Walker> arrived;
        for (int step = 0; step < kMaxSteps && !walkers.empty(); ++step) {
            std::vector<ShapePoint> points;
            for (const Walker& walker : walkers) {
                const glm::mat3 shifts(differenceStep(walker));
                for (const glm::vec3 shift : {shifts[0], shifts[1], shifts[2], glm::vec3(0)})
                    points.push_back({boxes_[walker.shape].shape, walker.p + shift});
            }
            const std::vector<float> values = probe_.evaluate(points);
            std::vector<Walker> moving;
            for (size_t i = 0; i < walkers.size(); ++i) {
                const float field = values[4 * i + 3];
                const glm::vec3 rise = glm::vec3(values[4 * i], values[4 * i + 1], values[4 * i + 2]) - field;
                const State state = advance(walkers[i], field, rise / differenceStep(walkers[i]));
                if (state != State::Lost)
                    (state == State::Arrived ? arrived : moving).push_back(walkers[i]);
            }
            walkers = std::move(moving);
        }
        return arrived;
    }

    static float differenceStep(const Walker& walker) {
        return std::max(0.01F * walker.stride, 4e-6F * magnitude(walker.p));
    }

    enum class State { Moving, Arrived, Lost };

    State advance(Walker& walker, float field, glm::vec3 gradient) {
        FieldSurvey& survey = found_[walker.shape];
        const float scale = regions_[walker.shape].scaleAt(walker.p);
        const float slope = glm::length(gradient);
        // Rounding alone can make a field negative on a skin.
        const bool isInside = field < -1e-6F * slope * magnitude(walker.p) && std::isfinite(field);
        if (isInside)
            survey.seen = survey.seen.merged({walker.p, walker.p});
        if (!std::isnormal(slope))
            return State::Lost;

        const glm::vec3 normal = gradient / slope;
        const float gap = std::abs(field) / slope;
        // Across a skin, the field has risen by as much as it should have fallen.
        survey.hasSkins |= gap < 2e-3F * scale && walker.field > 0 && glm::dot(normal, walker.normal) < -0.9F &&
                           std::abs(field / walker.field - kOvershoot) < 0.1F * kOvershoot;
        // Where a field is very steep, a small gap alone proves nothing.
        const bool isClosingIn = field * walker.field < 0 || std::abs(field) <= 0.3F * std::abs(walker.field);
        walker.field = field;
        walker.normal = normal;
        walker.slope = slope;
        walker.wasInside |= isInside;
        if (isClosingIn && gap < (walker.wasInside ? 1e-3F : 1e-5F) * scale)
            return State::Arrived;
        walker.stride = std::min((1 + kOvershoot) * gap, 4 * std::max(walker.stride, magnitude(walker.p)));
        walker.p -= std::copysign(walker.stride, field) * normal;
        return magnitude(walker.p) < kSearchRadius ? State::Moving : State::Lost;
    }

    /// Leaves the walkers in the order of their shapes.
    void noteUsualSlopes(std::vector<Walker>& arrived) {
        std::ranges::stable_sort(arrived, {}, &Walker::shape);
        for (auto first = arrived.begin(); first != arrived.end();) {
            const auto end = std::ranges::upper_bound(arrived, first->shape, {}, &Walker::shape);
            std::vector<float> slopes(static_cast<size_t>(end - first));
            std::transform(first, end, slopes.begin(), [](const Walker& walker) { return walker.slope; });
            std::ranges::sort(slopes);
            found_[first->shape].usualSlope = slopes[slopes.size() / 2];
            first = end;
        }
    }

    /// Compares the field at points of the surface with that at every distance from them.
    void lookAround(std::vector<Walker> arrived) {
        std::erase_if(arrived, [&](const Walker& walker) { return !regions_[walker.shape].box.holds(walker.p); });
        noteUsualSlopes(arrived);
        std::vector<ShapePoint> points;
        SeededRandom random(0);
        for (size_t i = 0; i < arrived.size(); ++i) {
            const Walker& from = arrived[i];
            const Region& region = regions_[from.shape];
            if (i == 0 || from.shape != arrived[i - 1].shape)
                random = SeededRandom(2);
            for (int look = 0; look < kLooks; ++look) {
                const glm::vec3 way = look % 2 == 1 ? random.direction() : look % 4 == 0 ? from.normal : -from.normal;
                const glm::vec3 to = from.p + way * region.scaleAt(from.p) * random.logUniform(kShortestRun, 2);
                points.push_back({boxes_[from.shape].shape, glm::clamp(to, region.box.low, region.box.high)});
            }
        }
        const std::vector<float> values = probe_.evaluate(points);
        for (size_t i = 0; i < points.size(); ++i) {
            const Walker& from = arrived[i / kLooks];
            const float run =
                std::max(glm::distance(points[i].p, from.p), kShortestRun * regions_[from.shape].scaleAt(from.p));
            if (const float slope = std::abs(values[i] - from.field) / run; std::isfinite(slope))
                found_[from.shape].slope = std::max(found_[from.shape].slope, slope);
        }
    }

    FieldProbe& probe_;
    std::span<const ShapeBox> boxes_;
    std::vector<Region> regions_;
    std::vector<FieldSurvey> found_;
};

} // namespace

std::vector<FieldSurvey> surveyFields(FieldProbe& probe, std::span<const ShapeBox> boxes) {
    return Surveyor(probe, boxes).run();
}

} // namespace isograd
