#include "geometry/packed_mesh.h"

#include "base/parallel.h"
#include "geometry/solid.h"
#include "geometry/topology.h"
#include "geometry/winding.h"

#include <glm/geometric.hpp>
#include <glm/vec4.hpp>

#include <cstring>

namespace isograd {
namespace {

// These mirror slang/isograd/triangles.slang, which describes them.

struct PackedHeader {
    glm::vec3 low;
    std::uint32_t isClosed;
    glm::vec3 high;
    std::uint32_t hasCoordinates;
    std::array<glm::uvec4, 5> zeros;
    std::uint32_t firstFace;
    std::uint32_t faceCount;
};

struct PackedNode {
    std::array<glm::vec4, 3> low;
    std::array<glm::vec4, 3> high;
    glm::uvec4 branches;
    std::array<glm::vec4, 3> center;
    glm::vec4 radius;
    std::array<glm::vec4, 3> normal;
    glm::vec4 height;
    glm::vec4 area;
};

struct PackedFace {
    std::array<glm::vec4, 3> corners;
    glm::uvec4 vertices;
};

struct PackedVertex {
    glm::vec4 normalAndU;
    glm::vec4 colorAndV;
};

constexpr std::size_t kQuadBytes = 16;
constexpr std::size_t kRootQuad = 8;
constexpr std::uint32_t kLeafBit = 1U << 31;
constexpr std::uint32_t kLeafCountShift = 29;

/// What rounding may hide from a test of a box, for each unit of a coordinate.
constexpr float kBoxRounding = 5e-7F;

template <typename Record>
std::uint32_t quadOf(std::size_t start, std::size_t index) {
    return static_cast<std::uint32_t>(start + index * sizeof(Record) / kQuadBytes);
}

/// Returns whether the mesh is closed.
bool orientAndSmooth(Mesh& mesh) {
    Topology topology(mesh);
    topology.orient(mesh);
    mesh.normals.resize(mesh.positions.size());
    const std::vector<glm::vec3> smooth =
        std::ranges::count(mesh.normals, glm::vec3(0)) > 0 ? topology.smoothNormals(mesh) : std::vector<glm::vec3>();
    for (std::size_t i = 0; i < mesh.normals.size(); ++i)
        mesh.normals[i] =
            mesh.normals[i] == glm::vec3(0) ? smooth[i] : glm::vec3(glm::normalize(glm::dvec3(mesh.normals[i])));
    return topology.isClosed();
}

class MeshPacker {
public:
    MeshPacker(const Mesh& mesh, bool isClosed)
        : mesh_(mesh), winding_(mesh), tree_(winding_.tree()),
          firstFace_(quadOf<PackedNode>(kRootQuad, tree_.nodes().size())),
          firstVertex_(quadOf<PackedFace>(firstFace_, mesh.triangles.size())),
          bytes_(kQuadBytes * quadOf<PackedVertex>(firstVertex_, mesh.positions.size()), '\0') {
        const Aabb box = mesh.bounds();
        margin_ = box.isEmpty() ? 0 : kBoxRounding * largest(glm::max(-box.low, box.high));
        put(0, 0,
            PackedHeader{.low = box.low - margin_,
                         .isClosed = isClosed,
                         .high = box.high + margin_,
                         .hasCoordinates = !mesh.coordinates.empty(),
                         .zeros = {},
                         .firstFace = static_cast<std::uint32_t>(firstFace_),
                         .faceCount = static_cast<std::uint32_t>(mesh.triangles.size())});
    }

    std::string run() {
        constexpr std::size_t kGrain = 1 << 14;
        parallelFor(tree_.nodes().size(), kGrain, [&](std::size_t i) { put(kRootQuad, i, nodeAt(i)); });
        parallelFor(mesh_.triangles.size(), kGrain, [&](std::size_t i) { put(firstFace_, i, faceAt(i)); });
        parallelFor(mesh_.positions.size(), kGrain, [&](std::size_t i) { put(firstVertex_, i, vertexAt(i)); });
        return std::move(bytes_);
    }

private:
    template <typename Record>
    void put(std::size_t start, std::size_t index, const Record& record) {
        std::memcpy(&bytes_[kQuadBytes * quadOf<Record>(start, index)], &record, sizeof(record));
    }

    PackedNode nodeAt(std::size_t index) const {
        PackedNode packed{};
        for (int i = 0; i < int{TriangleTree::kWidth}; ++i) {
            const TriangleTree::Branch& branch = tree_.nodes()[index][i];
            const Cluster& cluster = winding_.cluster(index, i);
            for (int axis = 0; axis < 3; ++axis) {
                packed.low[axis][i] = branch.box.low[axis] - margin_;
                packed.high[axis][i] = branch.box.high[axis] + margin_;
                packed.center[axis][i] = cluster.center[axis];
                packed.normal[axis][i] = cluster.normal[axis];
            }
            packed.radius[i] = cluster.radius + margin_;
            packed.height[i] = cluster.height + margin_;
            packed.area[i] = cluster.area;
            if (branch.node != 0)
                packed.branches[i] = quadOf<PackedNode>(kRootQuad, branch.node);
            else if (branch.count > 0)
                packed.branches[i] =
                    kLeafBit | (branch.count - 1) << kLeafCountShift | quadOf<PackedFace>(firstFace_, branch.first);
        }
        return packed;
    }

    PackedFace faceAt(std::size_t at) const {
        const Triangle& triangle = mesh_.triangles[tree_.order()[at]];
        const glm::vec3 normal = mesh_.faceNormal(triangle);
        PackedFace packed{};
        for (int k = 0; k < 3; ++k) {
            packed.corners[k] = {tree_.corners()[at][k], normal[k]};
            packed.vertices[k] = quadOf<PackedVertex>(firstVertex_, triangle[k]);
        }
        return packed;
    }

    PackedVertex vertexAt(std::size_t i) const {
        const glm::vec2 uv = mesh_.coordinates.empty() ? glm::vec2(0) : mesh_.coordinates[i];
        return {{mesh_.normals[i], uv.x - 0.5F}, {mesh_.colors.empty() ? glm::vec3(1) : mesh_.colors[i], 0.5F - uv.y}};
    }

    const Mesh& mesh_;
    WindingField winding_;
    const TriangleTree& tree_;
    std::size_t firstFace_;
    std::size_t firstVertex_;
    std::string bytes_;
    float margin_ = 0;
};

} // namespace

std::string packMesh(Mesh mesh, MeshRole role) {
    const bool isClosed = orientAndSmooth(mesh);
    if (role == MeshRole::Solid)
        mesh = solidOf(std::move(mesh));
    std::erase_if(mesh.triangles, [&](const Triangle& triangle) { return mesh.areaVector(triangle) == glm::dvec3(0); });
    mesh.dropUnusedVertices();
    return MeshPacker(mesh, isClosed || role == MeshRole::Solid).run();
}

} // namespace isograd
