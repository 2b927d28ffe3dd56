#pragma once

#include "io/node.h"

#include <span>

namespace isograd {

/// Reads a number or a vector into `numbers`, whose size says which. One number fills a vector, and a table such as
/// `{ y = 2 }` changes only the components that it names.
void readVector(const Node& node, FieldKind kind, const std::optional<Interval>& limits, std::span<float> numbers);

/// Reads a numeric field over the defaults in `numbers`.
void readNumericField(const Node& node, const Field& field, const std::optional<Interval>& limits,
                      std::span<float> numbers);

/// Fails unless the node is an array whose size suits the field.
const std::vector<Node>& elementsOf(const Node& node, const Field& field);

/// Whether a table names only components, like `{ r = 1 }`.
bool isTableOfComponents(const Node& node);

} // namespace isograd
