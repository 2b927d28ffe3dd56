// A box starts huge, and its faces sweep inwards. A probe whose distance is d clears a ball, so probes that cover a
// face with patches of radius r clear a slab that is sqrt(d^2 - r^2) deep.

#include "program/shape_bounds.h"

#include <glm/geometric.hpp>

#include <array>
#include <cmath>

namespace isograd {
namespace {

/// As in kernels/bounds.slang.
struct Job {
    glm::vec3 low;
    uint32_t type;
    glm::vec3 high;
    uint32_t quad;
};

/// The least distance before each face, and at the corners. NaN if no probe gave a number.
using Clearances = std::array<float, 7>;
constexpr size_t kCorners = 6;

/// One dispatch stays under this many threads, and finer grids are spent only on as many shapes as fit into one.
constexpr size_t kMaxProbes = size_t{1} << 21;
constexpr int kMaxRounds = 400;

/// One probe from far outside covers a whole face, if the field is still a true distance out there.
constexpr float kStandoff = 16;

/// A face moves by at most this share of the box's width in a round, so a field that overstates distances far from its
/// surface, as fractals do, cannot sweep the shape away.
constexpr float kMaxAdvance = 0.375F;

class Sweep {
public:
    Sweep(Device& device, Kernel kernel, std::span<const ShapeToBound> shapes)
        : device_(device), kernel_(std::move(kernel)), shapes_(shapes), found_(shapes.size()) {}

    std::vector<ShapeBounds> run() {
        const std::vector<size_t> unknown = askShapes();
        shrink(unknown, [this](const auto& batch) { return advanceFromAfar(batch); });
        for (const uint32_t cells : {4U, 16U, 64U}) {
            // Among very many shapes, only those that have no box at all yet get the finer grids.
            const bool isAffordable = unknown.size() * probesPerShape(cells) <= kMaxProbes;
            const auto chosen = those(unknown, [&](size_t i) { return isAffordable || isOpen(found_[i].box); });
            if (cells == 4 || chosen.size() * probesPerShape(cells) <= 16 * kMaxProbes)
                shrink(chosen, [&](const auto& batch) { return advanceOnGrid(batch, cells); });
        }
        for (const size_t i : unknown) {
            if (isOpen(found_[i].box))
                found_[i].box = Aabb::everything();
        }
        findRoundLamps();
        return found_;
    }

private:
    /// How far each face of a box may move in.
    using Advances = std::array<float, 6>;

    static size_t probesPerShape(uint32_t cells) { return std::max<size_t>(size_t{7} * cells * cells, 1); }
    static bool isOpen(const Aabb& box) { return largest(glm::max(-box.low, box.high)) > 0.9F * kSearchRadius; }

    template <typename Predicate>
    static std::vector<size_t> those(std::vector<size_t> indices, Predicate isWanted) {
        std::erase_if(indices, [&](size_t i) { return !isWanted(i); });
        return indices;
    }

    std::vector<size_t> all() const {
        std::vector<size_t> indices(shapes_.size());
        for (size_t i = 0; i < indices.size(); ++i)
            indices[i] = i;
        return indices;
    }

    /// Leaves the kernel's answers in `jobs_` and `clearances_`.
    void dispatch(std::span<const size_t> batch, uint32_t cells, float standoff) {
        std::vector<Job> jobs;
        for (const size_t i : batch)
            jobs.push_back({found_[i].box.low, shapes_[i].shape.type, found_[i].box.high, shapes_[i].shape.quad});
        if (!jobs_ || jobs_.size() < jobs.size() * sizeof(Job)) {
            jobs_ = Buffer(device_, jobs.size() * sizeof(Job));
            clearances_ = Buffer(device_, jobs.size() * sizeof(Clearances));
        }
        jobs_.upload(jobs);
        kernel_.bind("jobs", jobs_).bind("clearances", clearances_);
        kernel_.set("jobCount", static_cast<uint32_t>(jobs.size())).set("cells", cells).set("standoff", standoff);
        device_.submit([&](Commands& commands) {
            commands.fill(clearances_, ~0U);
            kernel_.dispatch(commands, static_cast<uint32_t>(jobs.size() * probesPerShape(cells)));
        });
    }

    std::vector<Clearances> measure(std::span<const size_t> indices, uint32_t cells, float standoff) {
        std::vector<Clearances> result;
        const size_t batchSize = kMaxProbes / probesPerShape(cells);
        for (size_t start = 0; start < indices.size(); start += batchSize) {
            const auto batch = indices.subspan(start, std::min(batchSize, indices.size() - start));
            dispatch(batch, cells, standoff);
            const auto measured = clearances_.download<Clearances>(batch.size());
            result.insert(result.end(), measured.begin(), measured.end());
        }
        return result;
    }

    /// Returns the shapes that have no bounds of their own.
    std::vector<size_t> askShapes() {
        if (shapes_.empty())
            return {};
        dispatch(all(), 0, 0);
        const auto answers = jobs_.download<Job>(shapes_.size());
        for (size_t i = 0; i < answers.size(); ++i) {
            const Job& answer = answers[i];
            const Aabb own{glm::max(answer.low, -kInfinity), glm::min(answer.high, kInfinity)};
            const Aabb start{glm::vec3(-kSearchRadius), glm::vec3(kSearchRadius)};
            found_[i] = {answer.type != 0 ? own : start, answer.type != 0, answer.quad != 0};
        }
        return those(all(), [&](size_t i) { return !found_[i].hasOwnBounds; });
    }

    /// The depth that is clear behind a face, given the least distance at the centres of its patches.
    static double clearDepth(const Aabb& box, size_t face, double distance, uint32_t cells) {
        const int axis = static_cast<int>(face / 2);
        const double radius = std::hypot(box.size()[(axis + 1) % 3], box.size()[(axis + 2) % 3]) / (2 * cells);
        const double sure = distance * (1 - 1e-6);
        return sure > radius ? std::sqrt(sure * sure - radius * radius) : 0;
    }

    std::vector<Advances> advanceFromAfar(std::span<const size_t> batch) {
        const auto near = measure(batch, 1, kStandoff);
        const auto far = measure(batch, 1, 2 * kStandoff);
        std::vector<Advances> advances(batch.size());
        for (size_t k = 0; k < batch.size(); ++k) {
            const Aabb& box = found_[batch[k]].box;
            const double standoff = kStandoff * largest(box.size());
            for (size_t face = 0; face < 6; ++face) {
                // Any gain beyond a slope of 1 is taken for an error of the field, and given back.
                const double slope = (far[k][face] - near[k][face]) / standoff;
                const double depth = clearDepth(box, face, near[k][face] / std::max(slope, 1.0), 1) - standoff;
                if (std::abs(slope - 1) < 1e-3 && shapes_[batch[k]].slope == 1 && depth > 0)
                    advances[k][face] = static_cast<float>(std::max(depth - 1e-4 * standoff, 0.0));
            }
        }
        return advances;
    }

    std::vector<Advances> advanceOnGrid(std::span<const size_t> batch, uint32_t cells) {
        const auto clearances = measure(batch, cells, 0);
        std::vector<Advances> advances(batch.size());
        for (size_t k = 0; k < batch.size(); ++k) {
            const Aabb& box = found_[batch[k]].box;
            for (size_t face = 0; face < 6; ++face) {
                const float distance = clearances[k][face] / shapes_[batch[k]].slope;
                const float limit = kMaxAdvance * box.size()[static_cast<int>(face / 2)];
                const auto depth = static_cast<float>(0.95 * clearDepth(box, face, distance, cells));
                advances[k][face] = std::isnan(distance) ? limit : std::min(depth, limit);
            }
        }
        return advances;
    }

    /// Moves faces in until they stall.
    template <typename Advance>
    void shrink(std::vector<size_t> active, Advance advance) {
        active = those(active, [&](size_t i) { return !found_[i].box.isEmpty(); });
        for (int round = 0; round < kMaxRounds && !active.empty(); ++round) {
            const std::vector<Advances> advances = advance(active);
            std::vector<size_t> moving;
            for (size_t k = 0; k < active.size(); ++k) {
                Aabb& box = found_[active[k]].box;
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

    /// The corners of a ball's box lie sqrt(3) - 1 radii from it.
    void findRoundLamps() {
        const auto lamps = those(all(), [&](size_t i) { return shapes_[i].isLamp && found_[i].box.isBounded(); });
        const auto clearances = measure(lamps, 3, 0);
        for (size_t k = 0; k < lamps.size(); ++k) {
            const glm::vec3 size = found_[lamps[k]].box.size();
            found_[lamps[k]].isRound = smallest(size) > 0.9F * largest(size) &&
                                       glm::length(size) / 2 - clearances[k][kCorners] < 0.51F * largest(size);
        }
    }

    Device& device_;
    Kernel kernel_;
    std::span<const ShapeToBound> shapes_;
    std::vector<ShapeBounds> found_;
    Buffer jobs_;
    Buffer clearances_;
};

} // namespace

std::vector<ShapeBounds> findShapeBounds(Device& device, Kernel kernel, std::span<const ShapeToBound> shapes) {
    return Sweep(device, std::move(kernel), shapes).run();
}

} // namespace isograd
