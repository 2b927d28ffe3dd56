#include "mesh/surface_search.h"

#include "isograd/error.h"

#include <glm/gtx/component_wise.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <iterator>

namespace isograd {
namespace {

constexpr int kBlockSide = kBlockCells + 1;
constexpr int kBlockPoints = kBlockSide * kBlockSide * kBlockSide;

constexpr std::size_t kMaxBlocks = std::size_t{1} << 23;

void checkCount(std::size_t count, std::size_t limit) {
    if (count > limit)
        throw InputError("the surface is too large for this resolution (the limit is about 33 million triangles); "
                         "lower --resolution, or mesh a part of it with --bounds");
}

/// A cube of the octree.
struct Node {
    glm::ivec3 corner;
    float distance; ///< At its centre.
};

/// Appends those children, of side `size`, that may hold some surface.
void splitNodes(GridField& field, std::span<const Node> parents, int size, std::vector<Node>& kept) {
    std::vector<glm::vec3> centres;
    for (const Node& parent : parents)
        for (int child = 0; child < 8; ++child)
            centres.push_back(glm::vec3(parent.corner + size * cornerOffset(child)) + static_cast<float>(size) / 2);
    const std::vector<float> distances = field.distances(centres);

    const float halfDiagonal = static_cast<float>(size) * std::sqrt(3.0F) / 2;
    for (std::size_t i = 0; i < parents.size(); ++i) {
        const std::span<const float> family = std::span(distances).subspan(8 * i, 8);
        // A distance changes by no more than the way travelled. If this field does, its slope may be up to sqrt(3)
        // times what the diagonals show, and the children get the benefit of the doubt.
        float change = 0;
        for (const float distance : family)
            change = std::max(change, std::abs(distance - parents[i].distance));
        const float trusted = 1.01F * halfDiagonal;
        const float reach = change > trusted ? 2 * change : trusted;
        for (int child = 0; child < 8; ++child) {
            const glm::ivec3 corner = parents[i].corner + size * cornerOffset(child);
            if (std::abs(family[child]) <= reach && glm::all(glm::lessThan(corner, field.cellCounts())))
                kept.push_back({corner, family[child]});
        }
    }
}

template <typename Visit>
void forEachInCube(int side, Visit visit) {
    for (int z = 0; z < side; ++z)
        for (int y = 0; y < side; ++y)
            for (int x = 0; x < side; ++x)
                visit(glm::ivec3(x, y, z));
}

/// Adds a block's cells and the edges at their lowest corners to the surface, and notes the blocks that it runs into.
void scanBlock(glm::ivec3 origin, std::span<const float> values, GridSurface& surface, std::vector<GridKey>& entered) {
    const auto insideCount = std::ranges::count_if(values, [](float value) { return value < 0; });
    if (insideCount == 0 || insideCount == kBlockPoints)
        return;
    const auto valueAt = [&](glm::ivec3 point) {
        return values[point.x + kBlockSide * (point.y + kBlockSide * point.z)];
    };
    constexpr std::array<unsigned, 3> kLowFaceCorners = {0x55, 0x33, 0x0F};

    forEachInCube(kBlockCells, [&](glm::ivec3 cell) {
        unsigned inside = 0;
        for (int corner = 0; corner < 8; ++corner)
            inside |= valueAt(cell + cornerOffset(corner)) < 0 ? 1U << corner : 0;
        if (inside == 0 || inside == 0xFF)
            return;
        surface.cells.push_back({GridKey(origin + cell), static_cast<std::uint8_t>(inside)});

        const auto crosses = [&](unsigned face) { return (inside & face) != 0 && (inside & face) != face; };
        for (int axis = 0; axis < 3; ++axis) {
            const SurfaceEdge edge{GridKey(origin + cell, axis), valueAt(cell), valueAt(cell + axisStep(axis))};
            if ((edge.atStart < 0) != (edge.atEnd < 0))
                surface.edges.push_back(edge);
            if (cell[axis] == 0 && crosses(kLowFaceCorners[axis]))
                entered.emplace_back(origin - kBlockCells * axisStep(axis));
            if (cell[axis] == kBlockCells - 1 && crosses(0xFF ^ kLowFaceCorners[axis]))
                entered.emplace_back(origin + kBlockCells * axisStep(axis));
        }
    });
}

void scanBlocks(GridField& field, std::span<const GridKey> blocks, GridSurface& surface,
                std::vector<GridKey>& entered) {
    std::vector<glm::vec3> points;
    points.reserve(blocks.size() * kBlockPoints);
    for (const GridKey block : blocks)
        forEachInCube(kBlockSide, [&](glm::ivec3 offset) { points.emplace_back(block.point() + offset); });
    const std::vector<float> values = field.distances(points);
    for (std::size_t i = 0; i < blocks.size(); ++i)
        scanBlock(blocks[i].point(), std::span(values).subspan(i * kBlockPoints, kBlockPoints), surface, entered);
    checkCount(surface.edges.size(), kMaxEdges);
}

} // namespace

std::vector<GridKey> blocksNearSurface(GridField& field) {
    auto size = static_cast<int>(std::bit_ceil(static_cast<unsigned>(glm::compMax(field.cellCounts()))));
    const glm::vec3 centre(static_cast<float>(size) / 2);
    std::vector<Node> nodes = {{glm::ivec3(0), field.distances({&centre, 1}).front()}};
    for (size /= 2; size >= kBlockCells; size /= 2) {
        std::vector<Node> children;
        forEachBatch(nodes.size(), kFieldBatch / 8, [&](std::size_t first, std::size_t count) {
            splitNodes(field, std::span(nodes).subspan(first, count), size, children);
            checkCount(children.size(), kMaxBlocks);
        });
        nodes = std::move(children);
    }
    std::vector<GridKey> blocks;
    blocks.reserve(nodes.size());
    for (const Node& node : nodes)
        blocks.emplace_back(node.corner);
    return blocks;
}

GridSurface findSurface(GridField& field) {
    GridSurface surface;
    std::vector<GridKey> scanned;
    std::vector<GridKey> blocks = blocksNearSurface(field);
    std::ranges::sort(blocks);
    while (!blocks.empty()) {
        std::vector<GridKey> entered;
        forEachBatch(blocks.size(), kFieldBatch / kBlockPoints, [&](std::size_t first, std::size_t count) {
            scanBlocks(field, std::span(blocks).subspan(first, count), surface, entered);
        });
        const auto added = scanned.insert(scanned.end(), blocks.begin(), blocks.end());
        std::ranges::inplace_merge(scanned, added);

        std::ranges::sort(entered);
        entered.erase(std::unique(entered.begin(), entered.end()), entered.end());
        blocks.clear();
        std::ranges::set_difference(entered, scanned, std::back_inserter(blocks));
    }
    std::ranges::sort(surface.cells, {}, &SurfaceCell::key);
    std::ranges::sort(surface.edges, {}, &SurfaceEdge::key);
    return surface;
}

} // namespace isograd
