#include "mesh/triangulation.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>

namespace isograd {
namespace {

using Halves = std::array<Triangle, 2>;

Halves halvesOf(const Quad& quad, int diagonal) {
    const auto corner = [&](int k) { return quad[(diagonal + k) % 4]; };
    return {{{corner(0), corner(1), corner(2)}, {corner(0), corner(2), corner(3)}}};
}

/// Positive if the triangle faces the way of the surface, and larger the better it does so and the fatter it is.
float merit(const Triangle& triangle, std::span<const Vertex> vertices, glm::vec3 normal) {
    const glm::vec3 a = vertices[triangle[1]].position - vertices[triangle[0]].position;
    const glm::vec3 b = vertices[triangle[2]].position - vertices[triangle[0]].position;
    const glm::vec3 across = glm::cross(a, b);
    const float area = glm::length(across);
    if (area == 0)
        return 0;
    const float facing = glm::dot(across, normal) / area;
    const float fatness = area / (glm::dot(a, a) + glm::dot(b, b) + glm::dot(a - b, a - b));
    return fatness * facing * facing * facing;
}

struct Cut {
    Halves halves;
    float merit; ///< Of the worse half.
};

Cut bestCut(const Quad& quad, std::span<const Vertex> vertices, glm::vec3 normal) {
    const auto cutAlong = [&](int diagonal) {
        const Halves halves = halvesOf(quad, diagonal);
        return Cut{halves, std::min(merit(halves[0], vertices, normal), merit(halves[1], vertices, normal))};
    };
    return std::ranges::max(cutAlong(0), cutAlong(1), {}, &Cut::merit);
}

/// The merit of the worst quad at a vertex.
float worstAround(std::uint32_t patch, const Patches& patches, std::span<const Crossing> crossings,
                  std::span<const Vertex> vertices) {
    float worst = 1;
    for (const std::uint32_t edge : patches.edgesOf(patch))
        worst = std::min(worst, bestCut(patches.quads[edge], vertices, crossings[edge].normal).merit);
    return worst;
}

/// Tries a few steps along the vertex's sheet or crease, and takes the one that does most for its worst quad.
void slide(std::uint32_t patch, const Patches& patches, std::span<const Crossing> crossings,
           std::span<Vertex> vertices) {
    Vertex& vertex = vertices[patch];
    if (vertex.kind == Vertex::Kind::Corner)
        return;
    std::vector<glm::vec3> ways = {vertex.direction};
    if (vertex.kind == Vertex::Kind::Smooth) {
        const glm::vec3 u = glm::normalize(
            glm::cross(vertex.direction, glm::vec3(axisStep(std::abs(vertex.direction.x) < 0.5F ? 0 : 1))));
        const glm::vec3 v = glm::cross(vertex.direction, u);
        ways = {u, v, glm::normalize(u + v), glm::normalize(u - v)};
    }
    const glm::vec3 start = vertex.position;
    glm::vec3 best = start;
    float bestMerit = worstAround(patch, patches, crossings, vertices);
    for (const glm::vec3 way : ways) {
        for (const float step : {-0.1F, 0.1F, -0.3F, 0.3F}) {
            vertex.position = start + step * way;
            if (const float tried = worstAround(patch, patches, crossings, vertices); tried > bestMerit) {
                bestMerit = tried;
                best = vertex.position;
            }
        }
    }
    vertex.position = best;
}

} // namespace

void unfoldQuads(const Patches& patches, std::span<const Crossing> crossings, std::span<Vertex> vertices) {
    constexpr int kRounds = 4;
    constexpr float kLeastMerit = 0.005F; // An equilateral triangle has 0.29.
    std::vector<std::uint32_t> folded(patches.quads.size());
    std::iota(folded.begin(), folded.end(), 0);
    for (int round = 0; round < kRounds; ++round) {
        std::erase_if(folded, [&](std::uint32_t edge) {
            return bestCut(patches.quads[edge], vertices, crossings[edge].normal).merit >= kLeastMerit;
        });
        for (const std::uint32_t edge : folded)
            for (const std::uint32_t patch : patches.quads[edge])
                slide(patch, patches, crossings, vertices);
    }
}

std::vector<Triangle> triangulate(const Patches& patches, std::span<const Crossing> crossings,
                                  std::span<const Vertex> vertices) {
    std::vector<Triangle> triangles;
    triangles.reserve(2 * patches.quads.size());
    for (std::size_t edge = 0; edge < patches.quads.size(); ++edge)
        for (const Triangle& half : bestCut(patches.quads[edge], vertices, crossings[edge].normal).halves)
            triangles.push_back(half);
    return triangles;
}

} // namespace isograd
