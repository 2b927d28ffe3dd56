#include "mesh/untangle.h"

#include "base/cancellation.h"
#include "isograd/error.h"
#include "mesh/tangles.h"

#include <glm/geometric.hpp>

#include <climits>
#include <map>
#include <random>
#include <utility>

namespace isograd {
namespace {

constexpr int kLocalPasses = 8;
constexpr std::uint32_t kMostAttempts = 24;

/// In cells.
constexpr float kLongestMove = 1;
constexpr float kShortestMove = 0.01F;

/// One local change: these triangles get those vertices, or go if there are too few; and one vertex may move.
struct Remedy {
    std::vector<std::uint32_t> triangles;
    std::vector<Triangle> replacements;
    std::uint32_t vertex = 0;
    glm::vec3 position{};
    /// The volume between the old surface and the new.
    double damage = 0;
};

class Untangler {
public:
    Untangler(Mesh& mesh, float cellSize, std::uint32_t attempt)
        : mesh_(mesh), editable_(mesh), finder_(editable_, cellSize), cellSize_(cellSize), attempt_(attempt),
          random_(attempt + 1) {}

    /// Nothing if the mesh had no tangle.
    std::optional<std::vector<glm::vec3>> run(bool leavesThickets) {
        std::vector<std::uint32_t> open = finder_.findAll();
        if (open.empty())
            return std::nullopt;
        std::vector<glm::vec3> left = leavesThickets ? takeThickets(open) : std::vector<glm::vec3>();
        for (int pass = 0; pass < kLocalPasses && !open.empty(); ++pass) {
            std::vector<std::uint32_t> next;
            for (const std::uint32_t triangle : open)
                treat(triangle, pass, next);
            std::ranges::sort(next);
            next.erase(std::unique(next.begin(), next.end()), next.end());
            open = std::move(next);
        }
        for (const std::uint32_t triangle : open)
            if (isStillTangled(triangle))
                left.emplace_back(mesh_.centroid(mesh_.triangles[triangle]));
        editable_.finish();
        return left;
    }

private:
    /// Takes out those around which a good share of all triangles are tangled, and returns their places.
    std::vector<glm::vec3> takeThickets(std::vector<std::uint32_t>& tangled) const {
        constexpr std::size_t kLeastThicket = 24;
        std::vector<bool> isTangled(mesh_.triangles.size());
        for (const std::uint32_t triangle : tangled)
            isTangled[triangle] = true;
        std::vector<glm::vec3> places;
        std::erase_if(tangled, [&](std::uint32_t triangle) {
            const std::vector<std::uint32_t> near = finder_.near(boxAround(mesh_.triangles[triangle]).grown(cellSize_));
            const auto count = static_cast<std::size_t>(
                std::ranges::count_if(near, [&](std::uint32_t other) { return isTangled[other]; }));
            if (count < std::max(kLeastThicket, near.size() / 5))
                return false;
            places.emplace_back(mesh_.centroid(mesh_.triangles[triangle]));
            return true;
        });
        return places;
    }

    /// Also gathers `nearby_`.
    bool isStillTangled(std::uint32_t triangle) {
        if (editable_.isRemoved(triangle))
            return false;
        Aabb box;
        for (const std::uint32_t vertex : mesh_.triangles[triangle])
            editable_.forEachAt(vertex,
                                [&](std::uint32_t around) { box = box.merged(boxAround(mesh_.triangles[around])); });
        nearby_.clear();
        for (const std::uint32_t other : finder_.near(box.grown(kLongestMove * cellSize_)))
            if (!editable_.isRemoved(other))
                nearby_.emplace_back(other, boxAround(mesh_.triangles[other]));
        return tanglesOf({triangle}, {mesh_.triangles[triangle]}, 1) > 0;
    }

    /// Adds to `next` the triangles that may still be tangled.
    void treat(std::uint32_t triangle, int pass, std::vector<std::uint32_t>& next) {
        throwIfCancelled();
        if (!isStillTangled(triangle))
            return;
        std::vector<Remedy> remedies = remediesFor(triangle, pass);
        std::ranges::stable_sort(remedies, {}, &Remedy::damage);
        const Remedy* best = nullptr;
        std::map<std::vector<std::uint32_t>, int> present;
        // A knot that no one step loosens takes some that gain nothing.
        int bestGain = attempt_ > 1 && pass % 2 == 1 ? -1 : 0;
        for (const Remedy& remedy : remedies) {
            std::vector<std::uint32_t> key = remedy.triangles;
            std::ranges::sort(key);
            const int before = present.contains(key) ? present[key] : present[key] = tanglesNow(key);
            const int after = tanglesAfter(remedy, before - bestGain);
            if (before - after > bestGain) {
                best = &remedy;
                bestGain = before - after;
            }
            if (best == &remedy && after == 0) {
                apply(remedy);
                return;
            }
        }
        next.push_back(triangle);
        if (best != nullptr) {
            apply(*best);
            next.insert(next.end(), best->triangles.begin(), best->triangles.end());
        }
    }

    std::vector<Remedy> remediesFor(std::uint32_t triangle, int pass) {
        const Triangle own = mesh_.triangles[triangle];
        const float reach =
            cellSize_ * std::min(std::ldexp(kShortestMove, pass + static_cast<int>(attempt_)), kLongestMove);
        std::vector<Remedy> remedies;
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t a = own[k];
            const std::uint32_t b = own[(k + 1) % 3];
            addFlip(triangle, a, b, own[(k + 2) % 3], remedies);
            if (glm::distance(mesh_.positions[a], mesh_.positions[b]) < 2 * kLongestMove * cellSize_ &&
                editable_.canMerge(a, b))
                remedies.insert(remedies.end(), {moving(a, mesh_.positions[b], b), moving(b, mesh_.positions[a], a)});

            glm::vec3 pull(0);
            editable_.forEachNeighbor(
                a, [&](std::uint32_t other) { pull += (mesh_.positions[other] - mesh_.positions[a]) / 6.0F; });
            const auto jitter = [&] { return static_cast<float>(random_() % 2001) / 1000 - 1; };
            pull *= std::min(1.0F, 4 * reach / std::max(glm::length(pull), 1e-30F));
            remedies.push_back(moving(a, mesh_.positions[a] + pull, a));
            for (int i = 0; i < 3; ++i)
                remedies.push_back(moving(a, mesh_.positions[a] + reach * glm::vec3{jitter(), jitter(), jitter()}, a));
        }
        // Early passes leave the shape nearly as it is.
        const double mostDamage = 8.0 * reach * cellSize_ * cellSize_;
        std::erase_if(remedies, [&](const Remedy& remedy) { return remedy.damage > mostDamage && attempt_ < 4; });
        return remedies;
    }

    void addFlip(std::uint32_t triangle, std::uint32_t a, std::uint32_t b, std::uint32_t c,
                 std::vector<Remedy>& remedies) const {
        const std::uint32_t other = editable_.triangleAlong(b, a).value();
        const std::uint32_t d =
            *std::ranges::find_if(mesh_.triangles[other], [&](std::uint32_t v) { return v != a && v != b; });
        if (c != d && !editable_.triangleAlong(c, d))
            remedies.push_back({{triangle, other},
                                {{c, a, d}, {d, b, c}},
                                a,
                                mesh_.positions[a],
                                sweptBy(triangle, mesh_.positions[d])});
    }

    /// Moves a vertex, and merges it into `into` if that is another.
    Remedy moving(std::uint32_t vertex, glm::vec3 position, std::uint32_t into) const {
        Remedy remedy{.vertex = vertex, .position = position};
        std::vector<std::uint32_t> going;
        editable_.forEachAt(vertex, [&](std::uint32_t triangle) {
            remedy.damage += sweptBy(triangle, position);
            const bool goes = into != vertex && holds(mesh_.triangles[triangle], into);
            (goes ? going : remedy.triangles).push_back(triangle);
            if (!goes)
                remedy.replacements.push_back(replaced(mesh_.triangles[triangle], vertex, into));
        });
        remedy.triangles.insert(remedy.triangles.end(), going.begin(), going.end());
        return remedy;
    }

    double sweptBy(std::uint32_t triangle, glm::dvec3 apex) const {
        return std::abs(glm::dot(mesh_.areaVector(mesh_.triangles[triangle]),
                                 apex - mesh_.centroid(mesh_.triangles[triangle]))) /
               3;
    }

    Aabb boxAround(const Triangle& triangle) const {
        return boxOf({mesh_.positions[triangle[0]], mesh_.positions[triangle[1]], mesh_.positions[triangle[2]]});
    }

    /// How many there would be with these triangles in the place of those. Counting stops at about `enough`.
    int tanglesOf(const std::vector<std::uint32_t>& gone, const std::vector<Triangle>& triangles, int enough) const {
        int count = 0;
        for (std::size_t i = 0; i < triangles.size() && count < enough; ++i) {
            count += finder_.isDegenerate(triangles[i]) ? 1 : 0;
            for (std::size_t j = 0; j < i; ++j)
                count += finder_.areTangled(triangles[i], triangles[j]) ? 1 : 0;
            const Aabb box = boxAround(triangles[i]);
            for (const auto& [other, otherBox] : nearby_)
                if (box.meets(otherBox) && std::ranges::count(gone, other) == 0)
                    count += finder_.areTangled(triangles[i], mesh_.triangles[other]) ? 1 : 0;
        }
        return count;
    }

    int tanglesNow(const std::vector<std::uint32_t>& indices) const {
        std::vector<Triangle> triangles(indices.size());
        std::ranges::transform(indices, triangles.begin(), [&](std::uint32_t i) { return mesh_.triangles[i]; });
        return tanglesOf(indices, triangles, INT_MAX);
    }

    int tanglesAfter(const Remedy& remedy, int enough) {
        const glm::vec3 position = std::exchange(mesh_.positions[remedy.vertex], remedy.position);
        const int count = tanglesOf(remedy.triangles, remedy.replacements, enough);
        mesh_.positions[remedy.vertex] = position;
        return count;
    }

    void apply(const Remedy& remedy) {
        mesh_.positions[remedy.vertex] = remedy.position;
        for (std::size_t i = 0; i < remedy.triangles.size(); ++i) {
            if (i < remedy.replacements.size())
                editable_.set(remedy.triangles[i], remedy.replacements[i]);
            else
                editable_.remove(remedy.triangles[i]);
        }
    }

    Mesh& mesh_;
    EditableMesh editable_;
    TangleFinder finder_;
    float cellSize_;
    std::uint32_t attempt_;
    std::minstd_rand random_;
    /// Around the triangle that is being treated.
    std::vector<std::pair<std::uint32_t, Aabb>> nearby_;
};

} // namespace

std::vector<glm::vec3> untangle(Mesh& mesh, float cellSize) {
    return Untangler(mesh, cellSize, 0).run(true).value_or(std::vector<glm::vec3>());
}

void untangleWholly(Mesh& mesh, float cellSize) {
    for (std::uint32_t attempt = 0; Untangler(mesh, cellSize, attempt).run(false); ++attempt)
        if (attempt == kMostAttempts)
            throw InputError(
                "the shape has details so crowded that its mesh would cut through itself; try another --resolution");
}

} // namespace isograd
