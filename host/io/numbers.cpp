#include "io/numbers.h"

#include "scene/path.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {

void readVector(const Node& node, FieldKind kind, const std::optional<Interval>& limits, std::span<float> numbers) {
    if (numbers.size() == 1 || node.kind == Node::Kind::Number || node.kind == Node::Kind::Bool) {
        std::ranges::fill(numbers, node.asNumber(kind, limits));
    } else if (node.isArray() && node.children.size() == numbers.size()) {
        for (size_t i = 0; i < numbers.size(); ++i)
            numbers[i] = node.children[i].asNumber(kind, limits);
    } else if (isTableOfComponents(node)) {
        for (const Node& child : node.children) {
            const std::optional<uint32_t> index = componentIndex(child.key);
            if (index && *index >= numbers.size())
                child.failKey(fmt::format("a vector of {} has no component '{}'", numbers.size(), child.key));
            std::ranges::fill(index ? numbers.subspan(*index, 1) : numbers, child.asNumber(kind, limits));
        }
    } else {
        node.failKind(fmt::format("an array of {} numbers, or one number for all", numbers.size()));
    }
}

void readNumericField(const Node& node, const Field& field, const std::optional<Interval>& limits,
                      std::span<float> numbers) {
    const auto element = [&](size_t index) { return numbers.subspan(index * field.components, field.components); };
    if (field.length == 0) {
        readVector(node, field.kind, limits, numbers);
        return;
    }
    if (node.isTable()) {
        for (const Node& child : node.children) {
            const std::optional<uint32_t> index = arrayIndex(child.key);
            if (!index || *index >= field.length)
                child.failKey(fmt::format("an array of {}, counted from 0, has no '{}'", field.length, child.key));
            readVector(child, field.kind, limits, element(*index));
        }
        return;
    }
    const std::vector<Node>& elements = elementsOf(node, field);
    for (size_t i = 0; i < elements.size(); ++i) {
        // A flat list of coordinates would otherwise pass as that many points on the diagonal.
        if (field.components > 1 && !field.isColor && elements[i].kind == Node::Kind::Number)
            elements[i].failKind(fmt::format("an array of {} numbers", field.components));
        readVector(elements[i], field.kind, limits, element(i));
    }
}

const std::vector<Node>& elementsOf(const Node& node, const Field& field) {
    const bool mayBeShorter = !field.lengthIn.empty();
    const size_t size = node.children.size();
    if (!node.isArray() || size > field.length || (size < field.length && !mayBeShorter))
        node.failKind(fmt::format("an array of {}{}", mayBeShorter ? "at most " : "", field.length));
    return node.children;
}

bool isTableOfComponents(const Node& node) {
    return node.isTable() && !node.children.empty() && std::ranges::all_of(node.children, [](const Node& child) {
               return child.key == kOtherComponents || componentIndex(child.key);
           });
}

} // namespace isograd
