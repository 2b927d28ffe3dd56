#pragma once

#include <optional>
#include <string>
#include <vector>

namespace isograd {

struct Catalog;
struct FieldInfo;
struct TypeInfo;

/// The numbers that a field's initializer gives, in order, or nothing if it is more than the host can work out.
///
/// Slang reflects only scalar literals, and asking a device would cost a compilation. So this reads the source text:
/// literals, + - * /, brace lists, constructors, `static const` names and a few functions such as sqrt and normalize.
std::optional<std::vector<float>> evaluateInitializer(const Catalog& catalog, const TypeInfo& type,
                                                      const FieldInfo& field);

} // namespace isograd
