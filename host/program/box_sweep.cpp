// A probe whose distance is d clears a ball, so probes that cover a face with patches of radius r clear a slab that is
// sqrt(d^2 - r^2) deep.

#include "program/box_sweep.h"

#include <cmath>
#include <numeric>

namespace isograd {
namespace {

constexpr int kMaxRounds = 400;

/// One probe from far outside covers a whole face, if the field is still a true distance out there.
constexpr float kStandoff = 16;

/// A face moves by at most this share of the box's width in a round, so a field that overstates distances far from its
/// surface, as fractals do, cannot sweep the shape away.
constexpr float kMaxAdvance = 0.375F;

/// How far each face of a box may move in.
using Advances = std::array<float, 6>;

/// The depth that is clear behind a face, given the least distance at the centres of its patches.
double clearDepth(const Aabb& box, size_t face, double distance, uint32_t cells) {
    const int axis = static_cast<int>(face / 2);
    const double radius = std::hypot(box.size()[(axis + 1) % 3], box.size()[(axis + 2) % 3]) / (2 * cells);
    const double sure = distance * (1 - 1e-6);
    return sure > radius ? std::sqrt(sure * sure - radius * radius) : 0;
}

std::vector<Advances> advanceFromAfar(FieldProbe& probe, std::span<const ShapeBox> boxes) {
    const auto near = probe.clear(boxes, {.standoff = kStandoff});
    const auto far = probe.clear(boxes, {.standoff = 2 * kStandoff});
    std::vector<Advances> advances(boxes.size());
    for (size_t k = 0; k < boxes.size(); ++k) {
        const Aabb& box = boxes[k].box;
        const double standoff = kStandoff * largest(box.size());
        for (size_t face = 0; face < 6; ++face) {
            // Any gain beyond a slope of 1 is taken for an error of the field, and given back.
            const double slope = (far[k][face] - near[k][face]) / standoff;
            const double depth = clearDepth(box, face, near[k][face] / std::max(slope, 1.0), 1) - standoff;
            if (std::abs(slope - 1) < 1e-3 && boxes[k].slope == 1 && depth > 0)
                advances[k][face] = static_cast<float>(std::max(depth - 1e-4 * standoff, 0.0));
        }
    }
    return advances;
}

std::vector<Advances> advanceOnGrid(FieldProbe& probe, std::span<const ShapeBox> boxes, const FaceGrid& grid) {
    const auto clearances = probe.clear(boxes, grid);
    std::vector<Advances> advances(boxes.size());
    for (size_t k = 0; k < boxes.size(); ++k) {
        const Aabb& box = boxes[k].box;
        for (size_t face = 0; face < 6; ++face) {
            const float distance = clearances[k][face];
            const float limit = kMaxAdvance * box.size()[static_cast<int>(face / 2)];
            const auto depth = static_cast<float>(0.95 * clearDepth(box, face, distance, grid.cells));
            advances[k][face] = std::isnan(distance) ? limit : std::min(depth, limit);
        }
    }
    return advances;
}

/// Moves the faces of the active boxes in until they stall.
template <typename Advance>
void shrink(std::span<ShapeBox> boxes, std::vector<size_t> active, Advance advance) {
    std::erase_if(active, [&](size_t i) { return boxes[i].box.isEmpty(); });
    for (int round = 0; round < kMaxRounds && !active.empty(); ++round) {
        std::vector<ShapeBox> batch(active.size());
        std::ranges::transform(active, batch.begin(), [&](size_t i) { return boxes[i]; });
        const std::vector<Advances> advances = advance(batch);
        std::vector<size_t> moving;
        for (size_t k = 0; k < active.size(); ++k) {
            Aabb& box = boxes[active[k]].box;
            const Advances& by = advances[k];
            const glm::vec3 before = box.size();
            box.low += glm::vec3(by[0], by[2], by[4]);
            box.high -= glm::vec3(by[1], by[3], by[5]);
            // A surface would have stopped the faces before they met.
            if (smallest(box.size()) <= 1e-7F * std::max(largest(glm::max(-box.low, box.high)), 1e-6F))
                box = {};
            else if (smallest(box.size() / before) < 0.99F)
                moving.push_back(active[k]);
        }
        active = std::move(moving);
    }
}

} // namespace

void sweepBoxes(FieldProbe& probe, std::span<ShapeBox> boxes, bool isWary) {
    std::vector<size_t> all(boxes.size());
    std::iota(all.begin(), all.end(), 0);
    if (!isWary)
        shrink(boxes, all, [&](const auto& batch) { return advanceFromAfar(probe, batch); });
    for (const uint32_t cells : {4U, 16U, 64U}) {
        const FaceGrid grid{.cells = cells, .isWary = isWary};
        // Among very many shapes, only those that have no box at all yet get the finer grids.
        std::vector<size_t> chosen = all;
        if (all.size() * grid.probes() > FieldProbe::kMaxProbes)
            std::erase_if(chosen, [&](size_t i) { return !isOpen(boxes[i].box); });
        if (cells == 4 || chosen.size() * grid.probes() <= 16 * FieldProbe::kMaxProbes)
            shrink(boxes, chosen, [&](const auto& batch) { return advanceOnGrid(probe, batch, grid); });
    }
}

} // namespace isograd
