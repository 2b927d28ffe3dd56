// Binned as in Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies" (2007).

#include "geometry/triangle_tree.h"

#include "base/parallel.h"

namespace isograd {
namespace {

using Branch = TriangleTree::Branch;
using TreeNodes = std::vector<TriangleTree::Node>;

constexpr int kBins = 16;
/// A branch with more triangles than this shares its own among threads.
constexpr std::uint32_t kSharedBranch = 50'000;
/// Trying all three axes gains a little, at twice the time.
constexpr std::size_t kMostWithAllAxes = 200'000;

struct BoxedTriangle {
    Aabb box;
    std::uint32_t index = 0;

    float middle(int axis) const { return box.low[axis] + box.high[axis]; }
};

struct Bin {
    Aabb box;
    std::uint32_t count = 0;

    void add(const Bin& other) { *this = {box.merged(other.box), count + other.count}; }
    double cost() const {
        const glm::dvec3 size = box.size();
        return count == 0 ? 0 : (size.x * size.y + size.y * size.z + size.z * size.x) * count;
    }
};

/// Sorts triangles into bins of equal width by their middles.
struct Binning {
    int axis = 0;
    float low = 0;
    float perLength = 0;

    int of(const BoxedTriangle& triangle) const {
        return std::min(static_cast<int>((triangle.middle(axis) - low) * perLength), kBins - 1);
    }
};

struct Split {
    Binning binning;
    int lastBin = -1;
    Bin left;
    Bin right;
};

class TreeBuilder {
public:
    explicit TreeBuilder(std::span<BoxedTriangle> triangles) : triangles_(triangles) {}

    /// Appends the node that divides a branch, and all below it.
    void build(const Branch& whole, int depth, TreeNodes& nodes) const {
        TriangleTree::Node node = divide(whole, depth);
        const std::size_t index = nodes.size();
        nodes.emplace_back();
        std::array<TreeNodes, TriangleTree::kWidth> apart;
        if (whole.count > kSharedBranch)
            parallelFor(node.size(), 1, [&](std::size_t i) {
                if (node[i].count > TriangleTree::kLeafSize)
                    build(node[i], depth + 1, apart[i]);
            });
        for (std::size_t i = 0; i < node.size(); ++i) {
            if (node[i].count <= TriangleTree::kLeafSize)
                continue;
            node[i].node = static_cast<std::uint32_t>(nodes.size());
            if (apart[i].empty())
                build(node[i], depth + 1, nodes);
            for (const TriangleTree::Node& below : apart[i])
                for (Branch& branch : nodes.emplace_back(below))
                    branch.node += branch.node != 0 ? node[i].node : 0;
        }
        nodes[index] = node;
    }

    Branch branchOf(std::uint32_t first, std::uint32_t count) const {
        Branch branch{{}, first, count};
        for (const BoxedTriangle& triangle : triangles_.subspan(first, count))
            branch.box = branch.box.merged(triangle.box);
        return branch;
    }

private:
    TriangleTree::Node divide(const Branch& whole, int depth) const {
        // Even quarters from here on just keep the limit on depth.
        const bool isEven = whole.count > std::uint64_t{1} << 2 * (TriangleTree::kMaxDepth - 1 - depth);
        const auto need = [&](const Branch& branch) {
            if (branch.count <= TriangleTree::kLeafSize)
                return -1.0;
            return isEven ? branch.count : Bin{branch.box, branch.count}.cost();
        };
        TriangleTree::Node node{whole};
        for (std::size_t used = 1; used < node.size(); ++used)
            if (Branch& largest = *std::ranges::max_element(node, {}, need); need(largest) >= 0)
                std::tie(largest, node[used]) = halve(largest, isEven);
        return node;
    }

    std::pair<Branch, Branch> halve(const Branch& whole, bool isEven) const {
        const std::span<BoxedTriangle> own = triangles_.subspan(whole.first, whole.count);
        Aabb middles;
        for (const BoxedTriangle& triangle : own)
            middles = middles.merged({triangle.box.low + triangle.box.high, triangle.box.low + triangle.box.high});
        const glm::vec3 size = middles.size();
        const int longest = size.x == largest(size) ? 0 : size.y == largest(size) ? 1 : 2;

        Split best;
        for (int axis = 0; axis < 3 && !isEven; ++axis)
            if (size[axis] > 1e-30F && (axis == longest || triangles_.size() <= kMostWithAllAxes))
                improve(best, own, {axis, middles.low[axis], kBins / size[axis]});
        if (best.lastBin < 0) {
            const std::uint32_t half = whole.count / 2;
            std::ranges::nth_element(own, own.begin() + half, {},
                                     [&](const BoxedTriangle& triangle) { return triangle.middle(longest); });
            return {branchOf(whole.first, half), branchOf(whole.first + half, whole.count - half)};
        }
        std::partition(own.begin(), own.end(),
                       [&](const BoxedTriangle& triangle) { return best.binning.of(triangle) <= best.lastBin; });
        return {{best.left.box, whole.first, best.left.count},
                {best.right.box, whole.first + best.left.count, best.right.count}};
    }

    static void improve(Split& best, std::span<const BoxedTriangle> triangles, const Binning& binning) {
        std::array<Bin, kBins> bins;
        for (const BoxedTriangle& triangle : triangles)
            bins[binning.of(triangle)].add({triangle.box, 1});
        std::array<Bin, kBins> from = bins;
        for (int bin = kBins - 2; bin > 0; --bin)
            from[bin].add(from[bin + 1]);
        Bin left;
        double least = best.lastBin < 0 ? INFINITY : best.left.cost() + best.right.cost();
        for (int bin = 0; bin + 1 < kBins && from[bin + 1].count > 0; ++bin) {
            if (bins[bin].count == 0)
                continue;
            left.add(bins[bin]);
            if (const double cost = left.cost() + from[bin + 1].cost(); cost < least) {
                least = cost;
                best = {binning, bin, left, from[bin + 1]};
            }
        }
    }

    std::span<BoxedTriangle> triangles_;
};

} // namespace

TriangleTree::TriangleTree(std::span<const glm::vec3> positions, std::span<const Triangle> triangles) {
    const auto cornersOf = [&](std::size_t index) {
        const auto& [a, b, c] = triangles[index];
        return Corners{positions[a], positions[b], positions[c]};
    };
    std::vector<BoxedTriangle> boxed(triangles.size());
    for (std::uint32_t i = 0; i < boxed.size(); ++i)
        boxed[i] = {boxOf(cornersOf(i)), i};
    const TreeBuilder builder(boxed);
    builder.build(builder.branchOf(0, static_cast<std::uint32_t>(boxed.size())), 0, nodes_);
    order_.resize(boxed.size());
    corners_.resize(boxed.size());
    parallelFor(boxed.size(), 1 << 16, [&](std::size_t i) { corners_[i] = cornersOf(order_[i] = boxed[i].index); });
}

} // namespace isograd
