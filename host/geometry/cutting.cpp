#include "geometry/cutting.h"

#include <glm/geometric.hpp>

#include <optional>

namespace isograd {
namespace {

using Segment = std::array<glm::dvec3, 2>;

struct CutPlane {
    glm::dvec3 point;
    glm::dvec3 normal;
    double tolerance;

    /// 0 within the tolerance.
    double heightOf(glm::dvec3 p) const {
        const double height = glm::dot(p - point, normal);
        return std::abs(height) > tolerance ? height : 0;
    }

    /// The corners of a polygon that lie in the plane, the points where its edges cross it, and for a `side` of 1 or -1
    /// the corners on that side.
    template <typename Polygon, typename Keep>
    void clip(const Polygon& polygon, double side, Keep keep) const {
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const glm::dvec3 from = polygon[i];
            const glm::dvec3 to = polygon[(i + 1) % polygon.size()];
            const double atFrom = heightOf(from);
            const double atTo = heightOf(to);
            if (atFrom == 0 || atFrom * side > 0)
                keep(from);
            if (atFrom * atTo < 0)
                keep(glm::mix(from, to, atFrom / (atFrom - atTo)));
        }
    }

    /// Its part on that side or in the plane, unless that is a mere point.
    std::optional<Segment> clip(Segment segment, double side) const {
        const std::array heights{side * heightOf(segment[0]), side * heightOf(segment[1])};
        if (std::min(heights[0], heights[1]) < 0 && std::max(heights[0], heights[1]) <= 0)
            return std::nullopt;
        if (heights[0] * heights[1] < 0)
            segment[heights[0] < 0 ? 0 : 1] = glm::mix(segment[0], segment[1], heights[0] / (heights[0] - heights[1]));
        return glm::distance(segment[0], segment[1]) > tolerance ? std::optional(segment) : std::nullopt;
    }

    /// The upright plane through a line in this one. Its normal points to the line's left.
    CutPlane wallAlong(const Segment& line) const {
        return {line[0], glm::normalize(glm::cross(normal, line[1] - line[0])), tolerance};
    }
};

/// Where another triangle meets this one, which lies in `plane`.
std::optional<Segment> crossingOf(const Piece& own, const CutPlane& plane, const Corners& other) {
    std::array<glm::dvec3, 3> ends;
    std::size_t count = 0;
    plane.clip(other, 0, [&](glm::dvec3 p) { ends[count++] = p; });
    std::optional<Segment> crossing = count == 2 ? std::optional(Segment{ends[0], ends[1]}) : std::nullopt;
    for (std::size_t k = 0; crossing && k < 3; ++k)
        crossing = plane.wallAlong({own[k], own[(k + 1) % 3]}).clip(*crossing, 1);
    return crossing;
}

/// A binary partition: one line cuts the piece, and each half takes its share of the others.
void partition(Piece piece, const std::vector<Segment>& lines, const CutPlane& plane, std::vector<Piece>& pieces) {
    if (lines.empty()) {
        pieces.push_back(std::move(piece));
        return;
    }
    const CutPlane wall = plane.wallAlong(lines[lines.size() / 2]);
    for (const double side : {-1.0, 1.0}) {
        const auto reachesIn = [&](glm::dvec3 p) { return side * wall.heightOf(p) > 0; };
        if (std::ranges::none_of(piece, reachesIn))
            continue;
        Piece half;
        wall.clip(piece, side, [&](glm::dvec3 p) { half.push_back(p); });
        std::vector<Segment> share;
        for (const Segment& line : lines)
            if (const auto part = wall.clip(line, side); part && std::ranges::any_of(line, reachesIn))
                share.push_back(*part);
        partition(std::move(half), share, plane, pieces);
    }
}

} // namespace

std::vector<Piece> cutAtCrossings(const Mesh& mesh, const Topology& topology, const TriangleTree& tree,
                                  std::uint32_t triangle, double tolerance) {
    const auto& [a, b, c] = mesh.triangles[triangle];
    const Corners corners{mesh.positions[a], mesh.positions[b], mesh.positions[c]};
    const glm::dvec3 area = mesh.areaVector(mesh.triangles[triangle]);
    if (area == glm::dvec3(0))
        return {};
    const Piece whole(corners.begin(), corners.end());
    const CutPlane plane{whole[0], glm::normalize(area), tolerance};

    std::vector<Segment> lines;
    tree.forEachIn(boxOf(corners).grown(static_cast<float>(tolerance)), [&](std::uint32_t at) {
        if (const std::uint32_t other = tree.order()[at];
            other != triangle && std::ranges::count(topology.neighborsOf(triangle), other) == 0)
            if (const std::optional<Segment> line = crossingOf(whole, plane, tree.corners()[at]))
                lines.push_back(*line);
    });
    std::vector<Piece> pieces;
    if (!lines.empty())
        partition(whole, lines, plane, pieces);
    return pieces;
}

} // namespace isograd
