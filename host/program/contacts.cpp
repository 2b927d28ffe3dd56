#include "program/contacts.h"

#include "compiler/catalog.h"
#include "program/bvh.h"

#include <functional>
#include <numeric>
#include <tuple>

namespace isograd {
namespace {

/// An object with more looks through the whole hierarchy.
constexpr size_t kMostListedNeighbours = 4;

/// Endless boxes are cut off here, so that of two parallel planes the lower is the smaller.
constexpr double kEndOfTheWorld = 1e7;

double volumeOf(const Aabb& box) {
    const glm::dvec3 size =
        glm::min(glm::dvec3(box.high), kEndOfTheWorld) - glm::max(glm::dvec3(box.low), -kEndOfTheWorld);
    return box.isEmpty() ? 0 : size.x * size.y * size.z;
}

void assignRanks(const Scene& scene, std::span<const PlacedObject> objects, std::span<ObjectEntry> entries) {
    std::vector<std::tuple<float, double, bool, size_t>> order;
    for (size_t i = 0; i < objects.size(); ++i) {
        const glm::dvec3 scale = glm::abs(objects[i].transform.scale);
        const double volume = objects[i].worldBox.isBounded()
                                  ? volumeOf(objects[i].shape.box) * scale.x * scale.y * scale.z
                                  : volumeOf(objects[i].worldBox);
        order.emplace_back(scene.getFloat(scene.objects[i].placement, "priority"), -volume,
                           (entries[i].flags & kHasMedium) == 0, i);
    }
    std::ranges::sort(order);
    for (size_t rank = 0; rank < order.size(); ++rank)
        entries[std::get<size_t>(order[rank])].rank = static_cast<int32_t>(rank);
}

/// The objects whose boxes meet `box`, but those that are ignored. It stops at one more than can be listed.
std::vector<int32_t> neighboursIn(std::span<const BvhNode> nodes, const Aabb& box,
                                  const std::function<bool(size_t)>& isIgnored) {
    std::vector<int32_t> found;
    for (int32_t at = 0; at != kNoNode && found.size() <= kMostListedNeighbours;) {
        const BvhNode& node = nodes[static_cast<size_t>(at)];
        const bool meets = !Aabb{glm::max(box.low, node.front), glm::min(box.high, node.back)}.isEmpty();
        const int32_t object = BvhNode::flipped(node.enter);
        if (meets && object >= 0 && !isIgnored(static_cast<size_t>(object)))
            found.push_back(object);
        at = meets && node.enter >= 0 ? node.enter : node.skip;
    }
    return found;
}

/// Whether two solids have at most a point in common, as a ball and its floor do.
bool meetAtAPoint(const Scene& scene, std::span<const PlacedObject> objects, size_t a, size_t b) {
    const auto bulges = [&](size_t i) {
        return scene.catalog->findBySlangName(scene.objects[i].shape.layout->structName)->attribute("Bulging") !=
               nullptr;
    };
    const Aabb& first = objects[a].worldBox;
    const Aabb& second = objects[b].worldBox;
    const float overlap = smallest(glm::min(first.high, second.high) - glm::max(first.low, second.low));
    return overlap < 1e-6F * std::min(largest(first.size()), largest(second.size())) && (bulges(a) || bulges(b));
}

/// Holds all that the device takes to be in contact.
Aabb withContactMargin(const Aabb& box, const ObjectEntry& entry) {
    return box.isEmpty()
               ? box
               : box.grown(50 * entry.tolerance * entry.leastScale + 4e-6F * largest(glm::abs(entry.position)));
}

} // namespace

size_t mostContactNodes(size_t objects) {
    return std::min(kMostListedNeighbours * objects, size_t{1} << 17);
}

void findContacts(const Scene& scene, std::span<const PlacedObject> objects, std::span<const Aabb> boxes,
                  std::span<ObjectEntry> entries, std::vector<BvhNode>& nodes) {
    std::vector<Aabb> mediumBoxes(boxes.size());
    std::vector<bool> fills;
    for (const Layout* type : scene.materialTypes)
        fills.push_back(scene.hasMedium(*type));
    for (size_t i = 0; i < entries.size(); ++i) {
        if (fills[scene.objects[i].material.type]) {
            entries[i].flags |= kHasMedium;
            mediumBoxes[i] = withContactMargin(boxes[i], entries[i]);
        }
    }
    assignRanks(scene, objects, entries);

    const std::vector<BvhNode> mediumNodes = buildBvh(mediumBoxes);
    const size_t capacity = nodes.size() + mostContactNodes(entries.size());
    for (size_t i = 0; i < entries.size(); ++i) {
        ObjectEntry& entry = entries[i];
        const bool isOpaque = (entry.flags & kHasMedium) == 0;
        const std::vector<int32_t> neighbours =
            neighboursIn(isOpaque ? mediumNodes : nodes, withContactMargin(boxes[i], entry),
                         [&](size_t other) { return other == i || meetAtAPoint(scene, objects, i, other); });
        const bool isListed =
            neighbours.size() <= kMostListedNeighbours && nodes.size() + neighbours.size() <= capacity;
        entry.neighbours = isListed ? kNoNode : 0;
        for (size_t left = neighbours.size(); left-- > 0;) {
            const int32_t neighbour = neighbours[left];
            const auto other = static_cast<size_t>(neighbour);
            if (isListed) {
                nodes.push_back({boxes[other].low, entry.neighbours, boxes[other].high, BvhNode::flipped(neighbour)});
                entry.neighbours = static_cast<int32_t>(nodes.size() - 1);
            }
            if (isOpaque && (entries[other].rank > entry.rank || !isListed))
                entry.flags |= kMayYield | (boxes[i].holds(mediumBoxes[other]) ? 0U : kIsPierced);
            if (!isOpaque && ((entries[other].flags & kHasMedium) != 0 || !isListed))
                entry.flags |= kMayTouchMedium;
        }
    }
}

} // namespace isograd
