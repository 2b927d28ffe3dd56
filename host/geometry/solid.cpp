#include "geometry/solid.h"

#include "base/parallel.h"
#include "geometry/cutting.h"
#include "geometry/polygon.h"
#include "geometry/winding.h"

#include <glm/geometric.hpp>

#include <cmath>
#include <numeric>
#include <optional>

namespace isograd {
namespace {

// For each unit of a mesh's longest side.
constexpr double kCutTolerance = 1e-6;
constexpr double kProbeDistance = 1e-5;
constexpr double kPlateThickness = 2e-4;

/// A shell is judged at this many of its triangles.
constexpr std::size_t kShellProbes = 32;

/// Some programs write each triangle twice, to show it from both sides. Otherwise two that face each other are where
/// parts abut, and stay.
void dropRepeats(Mesh& mesh) {
    const Topology topology(mesh);
    std::vector<std::tuple<Triangle, bool, std::uint32_t>> keys;
    for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
        Triangle at = topology.placesOf(mesh.triangles[i]);
        const bool isEven = (at[0] < at[1]) + (at[1] < at[2]) + (at[2] < at[0]) == 2;
        std::ranges::sort(at);
        keys.emplace_back(at, isEven, i);
    }
    std::ranges::sort(keys);
    std::vector<bool> isRepeat(keys.size());
    std::vector<std::uint32_t> backs;
    for (std::size_t i = 1; i < keys.size(); ++i) {
        const auto& [at, isEven, index] = keys[i];
        if (at == std::get<0>(keys[i - 1]) && isEven == std::get<1>(keys[i - 1]))
            isRepeat[index] = true;
        else if (at == std::get<0>(keys[i - 1]))
            backs.push_back(std::max(index, std::get<2>(keys[i - 1])));
    }
    for (std::size_t i = 0; 20 * backs.size() > 9 * keys.size() && i < backs.size(); ++i)
        isRepeat[backs[i]] = true;
    std::erase_if(mesh.triangles,
                  [&](const Triangle& triangle) { return isRepeat[&triangle - mesh.triangles.data()]; });
}

/// The winding numbers just before and just behind a point of a surface.
struct Sides {
    double front = 0;
    double back = 0;

    /// A half on a solid's face, and 0 on a sheet.
    double mean() const { return (front + back) / 2; }
    bool isBuried() const { return std::min(front, back) > 0.4; }
    /// Over a hole, the winding number passes smoothly through a half.
    bool spansHole() const { return std::min(front, back) > 0.2 && std::max(front, back) < 0.8; }
};

class Mender {
public:
    explicit Mender(Mesh mesh) : mesh_(std::move(mesh)) {
        const Aabb box = mesh_.bounds();
        // Far from the origin, rounding takes the place of the size.
        size_ = largest(box.size()) + 0.1 * largest(glm::max(-box.low, box.high));
    }

    Mesh run() {
        dropRepeats(mesh_);
        Topology(mesh_).orient(mesh_);
        for (const auto step : {&Mender::turnAndThicken, &Mender::closeHoles, &Mender::cutAwayBuried}) {
            if (!winding_) {
                topology_.emplace(mesh_);
                winding_.emplace(mesh_);
            }
            if ((this->*step)())
                winding_.reset();
        }
        return std::move(mesh_);
    }

private:
    // Each of the three steps tells whether it has changed the mesh.

    bool turnAndThicken() {
        std::vector<Shell> shells = topology_->shells();
        enum class Fault : std::uint8_t { None, InsideOut, Sheet };
        std::vector<Fault> faults(shells.size());
        parallelFor(shells.size(), 16, [&](std::size_t i) {
            const double fullness = fullnessOf(shells[i]);
            const bool mayBeSheet = std::abs(fullness) < 0.04 &&
                                    std::ranges::any_of(shells[i], [&](auto t) { return topology_->isOpenAt(t); });
            if (mayBeSheet && shareOf(shells[i], [](const Sides& at) { return std::abs(at.mean()) < 0.2; }) > 0.5)
                faults[i] = Fault::Sheet;
            else if (fullness < 0 && shareOf(shells[i], [](const Sides& at) { return at.mean() < -0.2; }) > 0.1)
                faults[i] = Fault::InsideOut;
        });
        Shell sheets;
        for (std::size_t i = 0; i < shells.size(); ++i) {
            if (faults[i] == Fault::Sheet)
                sheets.insert(sheets.end(), shells[i].begin(), shells[i].end());
            for (std::size_t k = 0; faults[i] == Fault::InsideOut && k < shells[i].size(); ++k)
                topology_->flip(mesh_, shells[i][k]);
        }
        if (!sheets.empty())
            thicken(sheets);
        return std::ranges::any_of(faults, [](Fault fault) { return fault != Fault::None; });
    }

    bool closeHoles() {
        const auto count = static_cast<std::uint32_t>(mesh_.triangles.size());
        for (const std::vector<std::uint32_t>& rim : topology_->rims(mesh_)) {
            const auto first = static_cast<std::uint32_t>(mesh_.triangles.size());
            triangulatePolygon(rim, mesh_.positions, mesh_.triangles);
            Shell lid(mesh_.triangles.size() - first);
            std::iota(lid.begin(), lid.end(), first);
            if (shareOf(lid, [](const Sides& at) { return at.spansHole(); }) < 0.6)
                mesh_.triangles.resize(first);
        }
        for (std::size_t i = count; i < mesh_.triangles.size(); ++i)
            makeFlat(mesh_.triangles[i]);
        return mesh_.triangles.size() > count;
    }

    bool cutAwayBuried() {
        const std::size_t count = mesh_.triangles.size();
        // Of each triangle that others meet: whether it loses anything, and what it keeps.
        std::vector<std::optional<std::vector<Piece>>> remains(count);
        std::vector<char> isMet(count);
        parallelFor(count, 1024, [&](std::size_t at) {
            const std::uint32_t i = winding_->tree().order()[at];
            std::vector<Piece> pieces = cutAtCrossings(mesh_, *topology_, winding_->tree(), i, kCutTolerance * size_);
            isMet[i] = static_cast<char>(!pieces.empty());
            const auto isBuried = [&](const Piece& piece) {
                const glm::dvec3 sum = std::accumulate(piece.begin(), piece.end(), glm::dvec3(0));
                return sidesAt(sum / static_cast<double>(piece.size()), mesh_.triangles[i]).isBuried();
            };
            if (std::erase_if(pieces, isBuried) > 0)
                remains[i] = std::move(pieces);
        });
        const std::vector<Shell> shells = topology_->shells({isMet.begin(), isMet.end()});
        parallelFor(shells.size(), 16, [&](std::size_t i) {
            if (shareOf(shells[i], [](const Sides& at) { return at.isBuried(); }) > 0.5)
                for (const std::uint32_t triangle : shells[i])
                    remains[triangle].emplace();
        });

        std::vector<Triangle> kept;
        for (std::size_t i = 0; i < count; ++i) {
            if (!remains[i])
                kept.push_back(mesh_.triangles[i]);
            for (std::size_t k = 0; remains[i] && k < remains[i]->size(); ++k)
                addPiece((*remains[i])[k], mesh_.triangles[i], kept);
        }
        return std::exchange(mesh_.triangles, std::move(kept)) != mesh_.triangles;
    }

    Sides sidesAt(glm::dvec3 p, const Triangle& triangle) const {
        const glm::dvec3 step = kProbeDistance * size_ * glm::dvec3(mesh_.faceNormal(triangle));
        return {winding_->at(p + step), winding_->at(p - step)};
    }

    /// The share of a shell's area on which a test passes.
    template <typename Test>
    double shareOf(const Shell& shell, Test test) const {
        double passed = 0;
        double all = 0;
        const std::size_t probes = std::min(shell.size(), kShellProbes);
        for (std::size_t i = 0; i < probes; ++i) {
            const Triangle& triangle = mesh_.triangles[shell[(2 * i + 1) * shell.size() / (2 * probes)]];
            const double area = glm::length(mesh_.areaVector(triangle));
            passed += test(sidesAt(mesh_.centroid(triangle), triangle)) ? area : 0;
            all += area;
        }
        return all > 0 ? passed / all : 0;
    }

    /// The volume between a shell and its centre, over its area to the power 1.5. A bowl has 0.07, and a ball 0.09.
    double fullnessOf(const Shell& shell) const {
        glm::dvec3 moment(0);
        double area = 0;
        for (const std::uint32_t i : shell) {
            const double own = glm::length(mesh_.areaVector(mesh_.triangles[i]));
            moment += own * mesh_.centroid(mesh_.triangles[i]);
            area += own;
        }
        if (area == 0)
            return 0;
        double volume = 0;
        for (const std::uint32_t i : shell)
            volume +=
                glm::dot(mesh_.centroid(mesh_.triangles[i]) - moment / area, mesh_.areaVector(mesh_.triangles[i]));
        return volume / (3 * std::pow(area, 1.5));
    }

    /// Gives the triangles a back, and their open edges a side.
    void thicken(const Shell& sheets) {
        const std::vector<glm::vec3> normals = topology_->smoothNormals(mesh_);
        const auto behind = [&](std::uint32_t vertex) {
            const glm::vec3 step = static_cast<float>(kPlateThickness * size_) * normals[vertex];
            return mesh_.addVertex(mesh_.positions[vertex] - step, {vertex, vertex, vertex});
        };
        for (const std::uint32_t i : sheets) {
            const Triangle front = mesh_.triangles[i];
            const Triangle back{behind(front[0]), behind(front[1]), behind(front[2])};
            mesh_.triangles.push_back({back[0], back[2], back[1]});
            for (int k = 0; k < 3; ++k) {
                if (const int next = (k + 1) % 3; topology_->neighborsOf(i)[k] == Topology::kOpen) {
                    makeFlat(mesh_.triangles.emplace_back(Triangle{front[next], front[k], back[k]}));
                    makeFlat(mesh_.triangles.emplace_back(Triangle{front[next], back[k], back[next]}));
                }
            }
        }
    }

    /// Gives a triangle vertices of its own, with its own normal.
    void makeFlat(Triangle& triangle) {
        const glm::vec3 normal = mesh_.faceNormal(triangle);
        for (std::uint32_t& vertex : triangle) {
            vertex = mesh_.addVertex(mesh_.positions[vertex], {vertex, vertex, vertex});
            mesh_.normals[vertex] = normal;
        }
    }

    void addPiece(const Piece& piece, const Triangle& from, std::vector<Triangle>& triangles) {
        const glm::dvec3 area = mesh_.areaVector(from);
        const auto first = static_cast<std::uint32_t>(mesh_.positions.size());
        for (const glm::dvec3 p : piece) {
            const auto to = [&](int k) { return glm::dvec3(mesh_.positions[from[k % 3]]) - p; };
            glm::vec3 weights;
            for (int k = 0; k < 3; ++k)
                weights[k] =
                    static_cast<float>(glm::dot(glm::cross(to(k + 1), to(k + 2)), area) / (2 * glm::dot(area, area)));
            mesh_.addVertex(p, from, weights);
        }
        for (std::uint32_t i = 2; i < piece.size(); ++i)
            triangles.push_back({first, first + i - 1, first + i});
    }

    Mesh mesh_;
    double size_ = 0;
    std::optional<Topology> topology_;
    std::optional<WindingField> winding_;
};

} // namespace

Mesh solidOf(Mesh mesh) {
    return Mender(std::move(mesh)).run();
}

} // namespace isograd
