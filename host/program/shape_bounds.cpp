// Most fields are distances or less, so a box is first found on that assumption. A survey then tests it, and only the
// shapes that fail are bounded again, with what the survey has measured.

#include "program/shape_bounds.h"

#include "program/box_sweep.h"
#include "program/field_survey.h"

#include <glm/geometric.hpp>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace isograd {
namespace {

constexpr size_t kCorners = 6;

/// Shapes that cannot be steep are surveyed for skins. Beyond this many of one type, the first stand for the rest.
constexpr size_t kMostSurveysOfAType = 64;

/// What to divide a field by, given the steepest slope that a survey met. The march forgives 5%, and a field that is
/// a little weak costs little. Other slopes get a margin for what the survey missed, and are rounded up, so that
/// rounding on the device rarely changes a picture.
float safeSlope(float measured) {
    if (measured == 0 || (measured > 0.25F && measured < 1.05F))
        return 1;
    return std::exp2(std::ceil(4 * std::log2(measured * (measured > 1 ? 1.25F : 2))) / 4);
}

class Measurer {
public:
    Measurer(FieldProbe& probe, std::span<const ShapeToBound> shapes)
        : probe_(probe), shapes_(shapes), found_(shapes.size()), seen_(shapes.size()) {}

    std::vector<ShapeBounds> run() {
        Indices all(shapes_.size());
        std::iota(all.begin(), all.end(), 0);
        Indices inexact = introduce();
        const Indices spared = spareSome(inexact);
        const auto isUnbounded = [&](size_t i) { return !found_[i].hasOwnBounds; };
        sweep(those(all, isUnbounded), false);
        survey(inexact);

        const Indices doubtful = those(those(inexact, isUnbounded), [&](size_t i) {
            const Aabb& box = found_[i].box;
            return isOpen(box) ? isCompact(seen_[i]) : found_[i].slope != 1 || !box.holds(seen_[i]);
        });
        boundAgain(doubtful);
        std::set<const Layout*> withSkins;
        for (const size_t i : those(inexact, [&](size_t i) { return found_[i].hasSkins; }))
            withSkins.insert(shapes_[i].shape.layout);
        for (const size_t i : spared)
            found_[i].hasSkins = withSkins.contains(shapes_[i].shape.layout);

        for (const size_t i : those(all, isUnbounded))
            found_[i].box = isOpen(found_[i].box) ? Aabb::everything() : found_[i].box;
        findRoundAreaLights(those(all, [&](size_t i) { return shapes_[i].isAreaLight && found_[i].box.isBounded(); }));
        for (const size_t i : those(all, [&](size_t i) { return shapes_[i].isShader; }))
            heedOwnMarch(i);
        for (const size_t i : those(all, [&](size_t i) { return shapes_[i].slope > 0; }))
            found_[i].slope = shapes_[i].slope;
        return found_;
    }

private:
    using Indices = std::vector<size_t>;

    template <typename Predicate>
    static Indices those(Indices indices, Predicate isWanted) {
        std::erase_if(indices, [&](size_t i) { return !isWanted(i); });
        return indices;
    }

    /// A survey finds points of an endless solid as far out as it starts.
    static bool isCompact(const Aabb& seen) { return !seen.isEmpty() && largest(seen.size()) < 0.02F * kSearchRadius; }

    std::vector<ShapeBox> boxesOf(const Indices& indices) const {
        std::vector<ShapeBox> boxes;
        for (const size_t i : indices)
            boxes.push_back({shapes_[i].shape, found_[i].box, std::max(found_[i].slope, shapes_[i].slope)});
        return boxes;
    }

    /// Returns the shapes whose fields need a survey.
    Indices introduce() {
        std::vector<Record> records(shapes_.size());
        std::ranges::transform(shapes_, records.begin(), &ShapeToBound::shape);
        const std::vector<Introduction> introductions = probe_.introduce(records);
        Indices inexact;
        for (size_t i = 0; i < introductions.size(); ++i) {
            const Introduction& said = introductions[i];
            found_[i] = {said.bounds.value_or(searchedSpace()), said.bounds.has_value(), said.hasClosedForm};
            if (!said.isExact)
                inexact.push_back(i);
        }
        return inexact;
    }

    /// Takes out and returns those that others of their type stand for.
    Indices spareSome(Indices& indices) const {
        std::map<const Layout*, size_t> counts;
        Indices kept;
        Indices spared;
        for (const size_t i : indices) {
            const bool isSpared = !shapes_[i].mayBeSteep && ++counts[shapes_[i].shape.layout] > kMostSurveysOfAType;
            (isSpared ? spared : kept).push_back(i);
        }
        indices = std::move(kept);
        return spared;
    }

    void sweep(const Indices& indices, bool isWary) {
        std::vector<ShapeBox> boxes = boxesOf(indices);
        sweepBoxes(probe_, boxes, isWary);
        for (size_t k = 0; k < indices.size(); ++k)
            found_[indices[k]].box = boxes[k].box;
    }

    void survey(const Indices& indices) {
        const std::vector<FieldSurvey> surveys = surveyFields(probe_, boxesOf(indices));
        for (size_t k = 0; k < indices.size(); ++k) {
            const size_t i = indices[k];
            seen_[i] = seen_[i].merged(surveys[k].seen);
            // Over the runs of a survey, fine detail may seem flat.
            found_[i].slope = safeSlope(std::max(surveys[k].slope, std::min(surveys[k].usualSlope, 1.0F)));
            const float usual = surveys[k].usualSlope;
            found_[i].usualSlope =
                usual > 0 && 4 * usual < found_[i].slope ? std::exp2(std::ceil(std::log2(usual))) : found_[i].slope;
            found_[i].hasSkins |= surveys[k].hasSkins;
        }
    }

    void boundAgain(const Indices& indices) {
        // The first box may have held only a part of the solid, so the slope is measured anew around all that was seen.
        const Indices compact = those(indices, [&](size_t i) { return isCompact(seen_[i]); });
        for (const size_t i : compact)
            found_[i].box = seen_[i];
        survey(compact);
        for (const size_t i : indices)
            found_[i].box = searchedSpace();
        sweep(indices, true);

        // A field that levels off, as that of metaballs does, shows nothing from afar, so its sweep starts nearer. A
        // jump makes the slope far greater than a sweep needs.
        for (const auto& [margin, share] : {std::pair(4.0F, 1.0F), {1.0F, 1.0F}, {1.0F, 1 / 8.0F}, {1.0F, 1 / 64.0F}})
            sweepFromNear(those(compact, [&](size_t i) { return isOpen(found_[i].box); }), margin, share);

        tighten(
            those(compact, [&](size_t i) { return !isOpen(found_[i].box) && found_[i].usualSlope < found_[i].slope; }));

        // The march covers the whole of the final box.
        survey(indices);
        for (const size_t i : indices)
            found_[i].box = found_[i].box.merged(seen_[i]);
    }

    /// The steepest slope of a fractal or a polynomial stalls a sweep far from the solid. The usual slope takes it
    /// nearer, though never to within 2% of what was seen.
    void tighten(const Indices& indices) {
        std::vector<ShapeBox> boxes = boxesOf(indices);
        for (size_t k = 0; k < indices.size(); ++k)
            boxes[k].slope = std::max(found_[indices[k]].usualSlope, shapes_[indices[k]].slope);
        sweepBoxes(probe_, boxes, true);
        for (size_t k = 0; k < indices.size(); ++k) {
            const Aabb& seen = seen_[indices[k]];
            found_[indices[k]].box = boxes[k].box.merged(seen.grown(0.02F * largest(seen.size())));
        }
    }

    /// Starts `margin` sizes around what was seen, with a share of the slope. The result counts only if every face
    /// moves, and stops short of what was seen.
    void sweepFromNear(const Indices& indices, float margin, float share) {
        std::vector<ShapeBox> starts = boxesOf(indices);
        for (size_t k = 0; k < indices.size(); ++k) {
            starts[k].box = seen_[indices[k]].grown(margin * largest(seen_[indices[k]].size()));
            starts[k].slope *= share;
        }
        std::vector<ShapeBox> ends = starts;
        sweepBoxes(probe_, ends, true);
        for (size_t k = 0; k < indices.size(); ++k) {
            const Aabb& start = starts[k].box;
            const Aabb& end = ends[k].box;
            if (smallest(glm::min(end.low - start.low, start.high - end.high)) > 0 && end.holds(seen_[indices[k]]))
                found_[indices[k]].box = end;
        }
    }

    /// A shader's field may jump and may be noise far away, so a survey can find any slope at all. But the shader has a
    /// picture, and steps that are a few times shorter than its own give that too. Its sightline is one such step.
    void heedOwnMarch(size_t i) {
        constexpr float kCare = 4;
        constexpr float kPretendedField = 0.5F;
        const std::vector<Sightline> lines = probe_.look(shapes_[i].shape, std::array{glm::vec2(0.5F)});
        const float own = lines.empty() ? 0 : glm::length(lines[0].direction) / kPretendedField;
        ShapeBounds& found = found_[i];
        found.slope = std::max(std::isnormal(own) ? std::min(found.slope, safeSlope(kCare / own)) : found.slope, 1.0F);
        found.usualSlope = std::clamp(found.usualSlope, 0.25F, found.slope);
    }

    /// The corners of a ball's box lie sqrt(3) - 1 radii from it.
    void findRoundAreaLights(const Indices& areaLights) {
        const auto clearances = probe_.clear(boxesOf(areaLights), {.cells = 3});
        for (size_t k = 0; k < areaLights.size(); ++k) {
            const glm::vec3 size = found_[areaLights[k]].box.size();
            found_[areaLights[k]].isRound = smallest(size) > 0.9F * largest(size) &&
                                            glm::length(size) / 2 - clearances[k][kCorners] < 0.51F * largest(size);
        }
    }

    FieldProbe& probe_;
    std::span<const ShapeToBound> shapes_;
    std::vector<ShapeBounds> found_;
    /// Around the points that surveys have found inside each solid.
    std::vector<Aabb> seen_;
};

} // namespace

std::vector<ShapeBounds> findShapeBounds(Device& device, Kernel& kernel, std::span<const ShapeToBound> shapes) {
    FieldProbe probe(device, kernel);
    return Measurer(probe, shapes).run();
}

} // namespace isograd
