#pragma once

#include "compiler/catalog.h"
#include "isograd/types.h"
#include "scene/layout.h"

namespace isograd {

/// An interval as the public headers give it.
std::optional<std::array<float, 2>> endsOf(const std::optional<Interval>& interval);

TypeDescription describeType(const Catalog& catalog, const TypeInfo& type);

/// Every type that is not hidden, by kind and then by name.
std::vector<TypeDescription> describeCatalog(const Catalog& catalog);

} // namespace isograd
