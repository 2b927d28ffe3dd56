#include "inspection.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace isograd::test {

std::string firstDefect(const Mesh& mesh) {
    if (mesh.triangles.empty())
        return "no triangles";

    std::vector<std::array<float, 3>> positions;
    for (const glm::vec3& p : mesh.positions) {
        if (!std::isfinite(p.x + p.y + p.z))
            return "a position is not finite";
        positions.push_back({p.x, p.y, p.z});
    }
    std::ranges::sort(positions);
    if (std::ranges::adjacent_find(positions) != positions.end())
        return "two vertices share a position";

    // The far edges of a vertex's triangles form one loop exactly if the mesh is a closed, oriented manifold there.
    using Edge = std::pair<std::uint32_t, std::uint32_t>;
    std::vector<std::vector<Edge>> links(mesh.positions.size());
    for (const auto& [a, b, c] : mesh.triangles) {
        links.at(a).emplace_back(b, c);
        links.at(b).emplace_back(c, a);
        links.at(c).emplace_back(a, b);
    }
    for (const std::vector<Edge>& link : links) {
        if (link.size() < 3)
            return "a vertex has fewer than three triangles";
        auto at = link.begin();
        for (std::size_t step = 1; step <= link.size(); ++step) {
            at = std::ranges::find(link, at->second, &Edge::first);
            if (at == link.end() || (at == link.begin()) != (step == link.size()))
                return "the triangles at a vertex do not form one fan";
        }
    }
    return "none";
}

long eulerCharacteristic(const Mesh& mesh) {
    return std::ssize(mesh.positions) - std::ssize(mesh.triangles) / 2;
}

float distanceToNearestVertex(const Mesh& mesh, glm::vec3 point) {
    float nearest = INFINITY;
    for (const glm::vec3& position : mesh.positions)
        nearest = std::min(nearest, glm::distance(position, point));
    return nearest;
}

} // namespace isograd::test
