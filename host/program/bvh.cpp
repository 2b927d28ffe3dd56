#include "program/bvh.h"

#include <array>
#include <limits>

namespace isograd {
namespace {

constexpr int kBins = 16;

/// Below this depth the boxes are halved by count, so that no arrangement can make the tree deep.
constexpr int kMaxSahDepth = 48;

struct TreeNode {
    Aabb box;
    int32_t object = kNoObject;
    /// Along this axis the first child lies before the second.
    int axis = 0;
    std::array<size_t, 2> children{};
};

/// Appends a node that is followed by the next one, whether it is touched or not.
void appendNode(std::vector<BvhNode>& nodes, const Aabb& box, uint32_t octant, int32_t object) {
    const glm::bvec3 isBackwards(octant & 1U, octant & 2U, octant & 4U);
    const auto next = static_cast<int32_t>(nodes.size() + 1);
    nodes.push_back({glm::mix(box.low, box.high, isBackwards), next, glm::mix(box.high, box.low, isBackwards),
                     object == kNoObject ? next : BvhNode::flipped(object)});
}

/// Splits by the surface area heuristic over bins of centres (Wald, 2007).
class TreeBuilder {
public:
    explicit TreeBuilder(std::span<const Aabb> boxes) : boxes_(boxes) {}

    /// Returns the index of the subtree's root.
    size_t build(std::span<int32_t> objects, int depth) {
        TreeNode node;
        Aabb centers;
        for (const int32_t object : objects) {
            node.box = node.box.merged(box(object));
            centers = centers.merged({box(object).center(), box(object).center()});
        }
        if (objects.size() == 1) {
            node.object = objects.front();
        } else {
            const size_t middle = partition(objects, centers, depth, node.axis);
            node.children = {build(objects.first(middle), depth + 1), build(objects.subspan(middle), depth + 1)};
        }
        nodes_.push_back(node);
        return nodes_.size() - 1;
    }

    /// Appends a subtree in the order that suits the octant. `enclosing` is the area of the nearest box above it.
    void flatten(size_t index, uint32_t octant, float enclosing, std::vector<BvhNode>& out) const {
        const TreeNode& node = nodes_[index];
        // Testing a box that most rays enter anyway costs more than it saves.
        const bool isKept = node.object != kNoObject || node.box.area() < 0.5F * enclosing;
        const size_t place = out.size();
        if (isKept)
            appendNode(out, node.box, octant, node.object);
        if (node.object == kNoObject) {
            const uint32_t nearer = (octant >> node.axis) & 1U;
            for (const uint32_t child : {nearer, 1 - nearer})
                flatten(node.children[child], octant, isKept ? node.box.area() : enclosing, out);
        }
        if (isKept)
            out[place].skip = static_cast<int32_t>(out.size());
    }

    float area(size_t index) const { return nodes_[index].box.area(); }

private:
    const Aabb& box(int32_t object) const { return boxes_[static_cast<size_t>(object)]; }

    int binOf(int32_t object, const Aabb& centers, int axis) const {
        const float across = (box(object).center()[axis] - centers.low[axis]) / centers.size()[axis];
        return std::min(static_cast<int>(across * kBins), kBins - 1);
    }

    /// Reorders the objects and returns the size of the first group.
    size_t partition(std::span<int32_t> objects, const Aabb& centers, int depth, int& bestAxis) const {
        float bestCost = std::numeric_limits<float>::infinity();
        int bestBin = 0;
        for (int axis = 0; axis < 3 && depth < kMaxSahDepth; ++axis) {
            if (centers.size()[axis] <= 0)
                continue;
            const std::array<float, kBins> costs = splitCosts(objects, centers, axis);
            const auto* least = std::min_element(costs.begin() + 1, costs.end());
            if (*least < bestCost) {
                bestCost = *least;
                bestAxis = axis;
                bestBin = static_cast<int>(least - costs.begin());
            }
        }
        if (bestBin == 0)
            return objects.size() / 2;
        const auto isFirst = [&](int32_t object) { return binOf(object, centers, bestAxis) < bestBin; };
        return static_cast<size_t>(std::partition(objects.begin(), objects.end(), isFirst) - objects.begin());
    }

    /// Entry i is the cost of splitting before bin i. The first and last bins are never empty.
    std::array<float, kBins> splitCosts(std::span<const int32_t> objects, const Aabb& centers, int axis) const {
        struct Bin {
            Aabb box;
            float count = 0;
            void add(const Bin& other) { *this = {box.merged(other.box), count + other.count}; }
        };
        std::array<Bin, kBins> bins;
        for (const int32_t object : objects)
            bins[static_cast<size_t>(binOf(object, centers, axis))].add({box(object), 1});
        std::array<float, kBins> costs{};
        Bin before;
        Bin after;
        for (size_t i = 1; i < kBins; ++i) {
            before.add(bins[i - 1]);
            after.add(bins[kBins - i]);
            costs[i] += before.count * before.box.area();
            costs[kBins - i] += after.count * after.box.area();
        }
        return costs;
    }

    std::span<const Aabb> boxes_;
    std::vector<TreeNode> nodes_;
};

} // namespace

std::vector<BvhNode> buildBvh(std::span<const Aabb> boxes) {
    std::vector<int32_t> bounded;
    std::vector<int32_t> endless;
    for (size_t i = 0; i < boxes.size(); ++i) {
        if (!boxes[i].isEmpty())
            (boxes[i].isEndless() ? endless : bounded).push_back(static_cast<int32_t>(i));
    }
    TreeBuilder tree(boxes);
    const size_t root = bounded.empty() ? 0 : tree.build(bounded, 0);

    std::vector<BvhNode> nodes;
    for (uint32_t octant = 0; octant < kOctants; ++octant) {
        const size_t first = nodes.size();
        for (const int32_t object : endless)
            appendNode(nodes, boxes[static_cast<size_t>(object)], octant, object);
        // Rays that come from an endless object often miss everything else, so the root is then worth its test.
        if (!bounded.empty())
            tree.flatten(root, octant, endless.empty() ? tree.area(root) : 2.5F * tree.area(root), nodes);
        if (nodes.size() == first)
            nodes.emplace_back();
        for (BvhNode& node : std::span(nodes).subspan(first))
            node.skip = node.skip == std::ssize(nodes) ? kNoNode : node.skip;
    }
    return nodes;
}

} // namespace isograd
