#include "mesh/cleanup.h"

#include "mesh/grid.h"

#include <glm/common.hpp>

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

namespace isograd {
namespace {

/// For each vertex, one that stands for its whole piece of the mesh.
std::vector<std::uint32_t> piecesOf(const Mesh& mesh) {
    std::vector<std::uint32_t> parent(mesh.positions.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](std::uint32_t vertex) {
        while (parent[vertex] != vertex)
            vertex = parent[vertex] = parent[parent[vertex]];
        return vertex;
    };
    for (const Triangle& triangle : mesh.triangles) {
        const std::uint32_t joined = root(triangle[0]);
        for (const std::uint32_t vertex : triangle)
            parent[root(vertex)] = joined;
    }
    for (std::uint32_t vertex = 0; vertex < parent.size(); ++vertex)
        parent[vertex] = root(vertex);
    return parent;
}

/// The points of a fine lattice that vertices have claimed. It is one flat table of hashes, since a set of nodes would
/// take more memory than the mesh. Two points with one hash cost only a needless nudge.
class Claims {
public:
    explicit Claims(std::size_t count) : slots_(std::bit_ceil(2 * count + 1)) {}

    bool has(glm::ivec3 point) { return slotFor(hashOf(point)) != 0; }
    void add(glm::ivec3 point) { slotFor(hashOf(point)) = hashOf(point); }

private:
    static std::uint64_t hashOf(glm::ivec3 point) {
        std::uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis)
            hash = (std::rotl(hash, 29) ^ static_cast<std::uint32_t>(point[axis])) * 0x9E3779B97F4A7C15;
        return hash | 1;
    }

    std::uint64_t& slotFor(std::uint64_t hash) {
        const std::size_t mask = slots_.size() - 1;
        std::size_t index = hash >> 32 & mask;
        while (slots_[index] != 0 && slots_[index] != hash)
            index = (index + 1) & mask;
        return slots_[index];
    }

    std::vector<std::uint64_t> slots_;
};

} // namespace

int removeSpecks(Mesh& mesh) {
    constexpr std::uint32_t kLargestSpeck = 14; // The vertices around two grid points that meet across a face.
    const std::vector<std::uint32_t> pieces = piecesOf(mesh);
    std::vector<std::uint32_t> sizes(pieces.size());
    for (const std::uint32_t piece : pieces)
        ++sizes[piece];
    if (sizes.empty() || std::ranges::max(sizes) <= kLargestSpeck)
        return 0;
    const auto isSpeck = [&](std::uint32_t vertex) { return sizes[pieces[vertex]] <= kLargestSpeck; };

    int specks = 0;
    for (std::uint32_t vertex = 0; vertex < pieces.size(); ++vertex)
        specks += isSpeck(vertex) && pieces[vertex] == vertex ? 1 : 0;
    std::erase_if(mesh.triangles, [&](const Triangle& triangle) { return isSpeck(triangle[0]); });
    mesh.dropUnusedVertices();
    return specks;
}

void separateVertices(Mesh& mesh, float gap) {
    // Each vertex claims its nearest lattice point, so any vertex within `gap` of it has that point among its
    // nearest 8.
    const auto onLattice = [&](glm::vec3 position) { return glm::dvec3(position) / (2.0 * gap); };
    Claims claims(mesh.positions.size());
    const auto isCrowded = [&](glm::vec3 position) {
        const glm::ivec3 below = glm::floor(onLattice(position));
        for (int corner = 0; corner < 8; ++corner)
            if (claims.has(below + cornerOffset(corner)))
                return true;
        return false;
    };
    std::minstd_rand random;
    for (glm::vec3& position : mesh.positions) {
        while (isCrowded(position))
            for (int axis = 0; axis < 3; ++axis)
                position[axis] += gap * (static_cast<float>(random() % 5) - 2);
        claims.add(glm::round(onLattice(position)));
    }
}

} // namespace isograd
