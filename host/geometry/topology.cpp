#include "geometry/topology.h"

#include "base/hash.h"
#include "base/parallel.h"

#include <glm/geometric.hpp>

#include <bit>
#include <cmath>
#include <map>
#include <numeric>

namespace isograd {
namespace {

/// For each index, the first that has an equal key. Keys are floats without padding.
template <typename KeyOf>
std::vector<std::uint32_t> firstOfEqual(std::size_t count, KeyOf keyOf) {
    constexpr std::uint32_t kFree = ~0U;
    std::vector<std::uint32_t> firsts(count);
    parallelFor(count, 1 << 16, [&](std::size_t i) {
        const auto key = keyOf(i);
        firsts[i] = static_cast<std::uint32_t>(hash64({reinterpret_cast<const char*>(&key), sizeof(key)}));
    });
    std::vector<std::uint32_t> slots(std::bit_ceil(count + count / 2 + 1), kFree);
    const std::size_t mask = slots.size() - 1;
    for (std::uint32_t i = 0; i < count; ++i) {
        std::size_t slot = firsts[i] & mask;
        while (slots[slot] != kFree && keyOf(slots[slot]) != keyOf(i))
            slot = (slot + 1) & mask;
        firsts[i] = slots[slot] = std::min(slots[slot], i);
    }
    return firsts;
}

/// Adding zero gives -0 the bits of 0.
template <typename Vector>
Vector keyAt(const std::vector<Vector>& values, std::size_t vertex) {
    return values.empty() ? Vector(0) : values[vertex] + 0.0F;
}

} // namespace

void mergeEqualVertices(Mesh& mesh) {
    const std::vector<std::uint32_t> firsts = firstOfEqual(mesh.positions.size(), [&](std::size_t i) {
        return std::array{keyAt(mesh.positions, i), keyAt(mesh.normals, i), keyAt(mesh.colors, i),
                          glm::vec3(keyAt(mesh.coordinates, i), 0)};
    });
    for (Triangle& triangle : mesh.triangles)
        for (std::uint32_t& vertex : triangle)
            vertex = firsts[vertex];
    mesh.dropUnusedVertices();
}

Topology::Topology(const Mesh& mesh)
    : places_(firstOfEqual(mesh.positions.size(), [&](std::size_t i) { return keyAt(mesh.positions, i); })),
      neighbors_(mesh.triangles.size(), {kShared, kShared, kShared}) {
    // Each edge is listed at its lower end, with its higher end and its number.
    const auto forEachEdge = [&](auto work) {
        for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
            const Triangle at = placesOf(mesh.triangles[triangle]);
            for (std::uint32_t k = 0; k < 3 && at[0] != at[1] && at[1] != at[2] && at[2] != at[0]; ++k)
                work(std::min(at[k], at[(k + 1) % 3]), std::max(at[k], at[(k + 1) % 3]), 3 * triangle + k);
        }
    };
    std::vector<std::uint32_t> starts(places_.size() + 1);
    forEachEdge([&](std::uint32_t low, std::uint32_t /*high*/, std::uint32_t /*edge*/) { ++starts[low]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges(starts.back());
    forEachEdge([&](std::uint32_t low, std::uint32_t high, std::uint32_t edge) {
        edges[--starts[low]] = {high, edge};
    });

    parallelFor(places_.size(), 1 << 15, [&](std::size_t place) {
        std::sort(edges.begin() + starts[place], edges.begin() + starts[place + 1]);
        for (std::uint32_t first = starts[place], end = first; first < starts[place + 1]; first = end) {
            while (end < starts[place + 1] && edges[end].first == edges[first].first)
                ++end;
            const std::uint32_t a = edges[first].second;
            const std::uint32_t b = edges[end - 1].second;
            if (end - first <= 2) {
                neighbors_[a / 3][a % 3] = b / 3;
                neighbors_[b / 3][b % 3] = a == b ? kOpen : a / 3;
            }
        }
    });
}

bool Topology::isClosed() const {
    return std::ranges::none_of(neighbors_, [](const auto& around) { return std::ranges::count(around, kOpen) > 0; });
}

std::vector<Shell> Topology::shells(std::vector<bool> isCut) const {
    std::vector<bool> isTaken = std::move(isCut);
    isTaken.resize(neighbors_.size());
    std::vector<Shell> all;
    for (std::uint32_t seed = 0; seed < neighbors_.size(); ++seed) {
        if (isTaken[seed])
            continue;
        isTaken[seed] = true;
        Shell& shell = all.emplace_back(1, seed);
        for (std::size_t i = 0; i < shell.size(); ++i)
            for (const std::uint32_t neighbor : neighbors_[shell[i]])
                if (neighbor < kShared && !isTaken[neighbor])
                    isTaken[shell.emplace_back(neighbor)] = true;
    }
    return all;
}

bool Topology::agreesAcross(const Mesh& mesh, std::uint32_t triangle, int edge) const {
    const Triangle own = placesOf(mesh.triangles[triangle]);
    const Triangle other = placesOf(mesh.triangles[neighbors_[triangle][edge]]);
    for (int k = 0; k < 3; ++k)
        if (other[k] == own[(edge + 1) % 3] && other[(k + 1) % 3] == own[edge])
            return true;
    return false;
}

void Topology::flip(Mesh& mesh, std::uint32_t triangle) {
    std::swap(mesh.triangles[triangle][1], mesh.triangles[triangle][2]);
    std::swap(neighbors_[triangle][0], neighbors_[triangle][2]);
}

void Topology::orient(Mesh& mesh) {
    std::vector<bool> isSettled(neighbors_.size());
    for (const Shell& shell : shells()) {
        // Each triangle of a shell but the first comes after one of its neighbours.
        double flippedArea = 0;
        for (const std::uint32_t triangle : shell) {
            const auto& around = neighbors_[triangle];
            const auto* settled =
                std::ranges::find_if(around, [&](std::uint32_t other) { return other < kShared && isSettled[other]; });
            if (settled != around.end() && !agreesAcross(mesh, triangle, static_cast<int>(settled - around.begin()))) {
                flip(mesh, triangle);
                flippedArea += glm::length(mesh.areaVector(mesh.triangles[triangle]));
            }
            isSettled[triangle] = true;
        }
        double area = 0;
        for (std::size_t i = 0; flippedArea > 0 && i < shell.size(); ++i)
            area += glm::length(mesh.areaVector(mesh.triangles[shell[i]]));
        for (std::size_t i = 0; 2 * flippedArea > area && i < shell.size(); ++i)
            flip(mesh, shell[i]);
    }
    if (isClosed() && mesh.volume() < 0)
        for (std::uint32_t triangle = 0; triangle < neighbors_.size(); ++triangle)
            flip(mesh, triangle);
}

std::vector<std::vector<std::uint32_t>> Topology::rims(const Mesh& mesh) const {
    // Edges that none runs back along, by their starts and ends in the polygon that is to close them.
    std::multimap<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> edges;
    for (std::uint32_t triangle = 0; triangle < neighbors_.size(); ++triangle) {
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t end = mesh.triangles[triangle][k];
            const std::uint32_t start = mesh.triangles[triangle][(k + 1) % 3];
            if (places_[start] == places_[end] ||
                (neighbors_[triangle][k] < kShared && agreesAcross(mesh, triangle, k)))
                continue;
            if (const auto back = edges.find({places_[end], places_[start]}); back != edges.end())
                edges.erase(back);
            else
                edges.emplace(std::pair(places_[start], places_[end]), start);
        }
    }
    // As many of them leave a vertex as reach it, so each walk ends where it began.
    std::vector<std::vector<std::uint32_t>> loops;
    while (!edges.empty()) {
        std::vector<std::uint32_t>& loop = loops.emplace_back();
        for (auto edge = edges.begin();;) {
            loop.push_back(edge->second);
            const std::uint32_t reached = edge->first.second;
            edges.erase(edge);
            if (reached == places_[loop.front()])
                break;
            edge = edges.lower_bound({reached, 0});
        }
    }
    return loops;
}

std::vector<glm::vec3> Topology::smoothNormals(const Mesh& mesh) const {
    std::vector<glm::vec3> normals(mesh.positions.size());
    for (const Triangle& triangle : mesh.triangles) {
        const glm::dvec3 area = mesh.areaVector(triangle);
        const double length = glm::length(area);
        for (int k = 0; k < 3 && length > 0; ++k) {
            const glm::vec3 apex = mesh.positions[triangle[k]];
            const float along =
                glm::dot(mesh.positions[triangle[(k + 1) % 3]] - apex, mesh.positions[triangle[(k + 2) % 3]] - apex);
            normals[places_[triangle[k]]] +=
                glm::vec3(area / length) * std::atan2(static_cast<float>(2 * length), along);
        }
    }
    for (std::size_t vertex = 0; vertex < normals.size(); ++vertex)
        if (const glm::vec3 sum = normals[places_[vertex]]; glm::dot(sum, sum) > 0)
            normals[vertex] = glm::normalize(sum);
    return normals;
}

} // namespace isograd
