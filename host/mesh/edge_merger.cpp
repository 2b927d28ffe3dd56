#include "mesh/edge_merger.h"

#include <glm/geometric.hpp>

#include <utility>

namespace isograd {
namespace {

constexpr std::size_t kMostTrianglesAtAVertex = 24;

/// In cells. A triangle lower than this has no normal to speak of.
constexpr float kSliverHeight = 0.05F;

/// The most that a merge may turn a triangle, and that those at a smooth vertex differ from their mean.
constexpr float kTurnCosine = 0.5F;
constexpr double kSmoothCosine = 0.9;

glm::vec3 acrossOf(const std::array<glm::vec3, 3>& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
}

float longestSideOf(const std::array<glm::vec3, 3>& corners) {
    const auto squared = [&](int a, int b) { return glm::dot(corners[a] - corners[b], corners[a] - corners[b]); };
    return std::sqrt(std::max({squared(0, 1), squared(1, 2), squared(2, 0)}));
}

} // namespace

EdgeMerger::EdgeMerger(EditableMesh& mesh, float tolerance, float cellSize)
    : editable_(mesh), mesh_(mesh.mesh()), cellSize_(cellSize), center_(mesh_.bounds().center()),
      quadrics_(mesh_.positions.size()), witnesses_(mesh_, tolerance, cellSize), isFrozen_(mesh_.positions.size()),
      lastRecord_(mesh_.triangles.size()) {
    for (const Triangle& triangle : mesh_.triangles) {
        const Quadric own(mesh_.centroid(triangle) - center_, mesh_.areaVector(triangle));
        for (const std::uint32_t vertex : triangle)
            quadrics_[vertex].add(own);
    }
}

std::array<EdgeMerger::Merge, 3> EdgeMerger::mergesOf(std::uint32_t a, std::uint32_t b) const {
    Quadric both = quadrics_[a];
    both.add(quadrics_[b]);
    const glm::dvec3 atA = glm::dvec3(mesh_.positions[a]) - center_;
    const glm::dvec3 atB = glm::dvec3(mesh_.positions[b]) - center_;
    const glm::dvec3 middle = (atA + atB) / 2.0;
    glm::dvec3 best = both.lowest(middle);
    best = glm::dot(best - middle, best - middle) < glm::dot(atA - atB, atA - atB) ? best : middle;
    return {{{a, b, best + center_, both.meanAt(best)},
             {a, b, mesh_.positions[b], both.meanAt(atB)},
             {b, a, mesh_.positions[a], both.meanAt(atA)}}};
}

EdgeMerger::Outcome EdgeMerger::attempt(Merge merge) {
    const std::uint32_t gone = merge.gone;
    const std::uint32_t kept = merge.kept;
    if (isFrozen_[gone] || isFrozen_[kept])
        return Outcome::Misshapen;
    const bool moves = merge.position != mesh_.positions[kept];
    old_.clear();
    editable_.forEachAt(gone, [&](std::uint32_t triangle) { old_.push_back(triangle); });
    std::size_t count = old_.size() - 2;
    editable_.forEachAt(kept, [&](std::uint32_t triangle) {
        if (holds(mesh_.triangles[triangle], gone))
            return;
        ++count;
        if (moves)
            old_.push_back(triangle);
    });
    if (count > kMostTrianglesAtAVertex)
        return Outcome::Misshapen;
    if (moves)
        merge.position = keepingVolume(merge.position);

    const glm::vec3 edge = mesh_.positions[gone] - mesh_.positions[kept];
    const float along = glm::dot(merge.position - mesh_.positions[kept], edge) / glm::dot(edge, edge);
    const glm::vec3 color = colorOf(kept) + (colorOf(gone) - colorOf(kept)) * (along > 0 ? std::min(along, 1.0F) : 0);
    proposed_.clear();
    for (const std::uint32_t triangle : old_) {
        const Triangle& vertices = mesh_.triangles[triangle];
        if (holds(vertices, gone) && holds(vertices, kept))
            continue;
        ProposedTriangle& next = proposed_.emplace_back(asItIs(triangle));
        const auto k = static_cast<std::size_t>(
            std::ranges::find_if(vertices, [&](std::uint32_t v) { return v == gone || v == kept; }) - vertices.begin());
        next.corners[k] = merge.position;
        next.colors[k] = color;
        if (!isWellShaped(next))
            return Outcome::Misshapen;
    }
    if (!editable_.canMerge(gone, kept))
        return Outcome::Misshapen;
    if (!witnesses_.tryToMove(old_, proposed_))
        return Outcome::TooFar;
    commit(merge, color);
    return Outcome::Done;
}

ProposedTriangle EdgeMerger::asItIs(std::uint32_t triangle) const {
    const auto& [a, b, c] = mesh_.triangles[triangle];
    return {
        triangle, {mesh_.positions[a], mesh_.positions[b], mesh_.positions[c]}, {colorOf(a), colorOf(b), colorOf(c)}};
}

/// Flat triangles cut under a curved surface, so their corners must stand above it (Lindstrom and Turk, "Fast and
/// Memory Efficient Polygonal Simplification", 1998). At a crease, that would bend the faces beside it.
glm::vec3 EdgeMerger::keepingVolume(glm::vec3 position) const {
    glm::dvec3 whole(0);
    double gain = 0;
    for (const std::uint32_t triangle : old_) {
        const glm::dvec3 area = mesh_.areaVector(mesh_.triangles[triangle]);
        whole += area;
        gain += glm::dot(area, glm::dvec3(position - mesh_.positions[mesh_.triangles[triangle][0]]));
    }
    const auto isAlike = [&](std::uint32_t triangle) {
        const glm::dvec3 area = mesh_.areaVector(mesh_.triangles[triangle]);
        const double along = glm::dot(area, whole);
        return along > 0 &&
               along * along > kSmoothCosine * kSmoothCosine * glm::dot(area, area) * glm::dot(whole, whole);
    };
    return std::ranges::all_of(old_, isAlike) ? position - glm::vec3(whole * (gain / glm::dot(whole, whole)))
                                              : position;
}

bool EdgeMerger::isWellShaped(const ProposedTriangle& proposed) const {
    const auto& [a, b, c] = mesh_.triangles[proposed.index];
    const std::array present{mesh_.positions[a], mesh_.positions[b], mesh_.positions[c]};
    // In cells, so that no scale is too small or too large for floats.
    const glm::vec3 before = acrossOf(present) / cellSize_ / cellSize_;
    const glm::vec3 after = acrossOf(proposed.corners) / cellSize_ / cellSize_;
    const float heightBefore = glm::length(before) * cellSize_ / longestSideOf(present);
    const float heightAfter = glm::length(after) * cellSize_ / longestSideOf(proposed.corners);
    const float leastCosine = heightBefore < kSliverHeight ? 0 : kTurnCosine;
    return heightAfter >= std::min(heightBefore, kSliverHeight) &&
           glm::dot(before, after) > leastCosine * glm::length(before) * glm::length(after);
}

void EdgeMerger::commit(const Merge& merge, glm::vec3 color) {
    const auto record = static_cast<std::uint32_t>(records_.size());
    // Those of `kept` count even if it stays put, so that whatever happens to it later is known to build on this.
    const auto note = [&](std::uint32_t triangle) {
        if (lastRecord_[triangle] != record)
            changes_.push_back({triangle & 0x7fffffffU, holds(mesh_.triangles[triangle], merge.gone),
                                std::exchange(lastRecord_[triangle], record)});
    };
    editable_.forEachAt(merge.gone, note);
    editable_.forEachAt(merge.kept, note);
    records_.push_back({merge.gone, merge.kept, mesh_.positions[merge.kept], colorOf(merge.kept),
                        static_cast<std::uint32_t>(changes_.size())});

    for (const std::uint32_t triangle : old_) {
        if (holds(mesh_.triangles[triangle], merge.gone) && holds(mesh_.triangles[triangle], merge.kept))
            editable_.remove(triangle);
        else
            editable_.set(triangle, replaced(mesh_.triangles[triangle], merge.gone, merge.kept));
    }
    mesh_.positions[merge.kept] = merge.position;
    if (!mesh_.colors.empty())
        mesh_.colors[merge.kept] = color;
    quadrics_[merge.kept].add(quadrics_[merge.gone]);
}

bool EdgeMerger::takeBack(std::span<const std::uint32_t> triangles) {
    std::vector<std::uint32_t> culprits;
    for (const std::uint32_t triangle : triangles)
        culprits.push_back(lastRecord_[triangle]);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        if (culprits[i] == 0 || lastRecord_[triangles[i]] != culprits[i])
            continue;
        isFrozen_[records_[culprits[i]].gone] = isFrozen_[records_[culprits[i]].kept] = true;
        undo(culprits[i]);
    }
    return std::ranges::any_of(culprits, [](std::uint32_t record) { return record != 0; });
}

void EdgeMerger::undo(std::uint32_t record) {
    const Record& merge = records_[record];
    const std::span changes = std::span(changes_).first(merge.end).subspan(records_[record - 1].end);
    for (const Change& change : changes)
        while (lastRecord_[change.triangle] != record)
            undo(lastRecord_[change.triangle]);

    mesh_.positions[merge.kept] = merge.position;
    if (!mesh_.colors.empty())
        mesh_.colors[merge.kept] = merge.color;
    quadrics_[merge.kept].add(quadrics_[merge.gone], -1);
    old_.clear();
    proposed_.clear();
    for (const Change& change : changes) {
        const Triangle vertices = mesh_.triangles[change.triangle];
        const bool isRenamed = change.heldGone != 0 && !editable_.isRemoved(change.triangle);
        editable_.set(change.triangle, isRenamed ? replaced(vertices, merge.kept, merge.gone) : vertices);
        lastRecord_[change.triangle] = change.earlier;
        old_.push_back(change.triangle);
        proposed_.push_back(asItIs(change.triangle));
    }
    witnesses_.move(old_, proposed_);
}

} // namespace isograd
