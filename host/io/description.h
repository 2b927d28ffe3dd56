#pragma once

#include "compiler/catalog.h"
#include "isograd/types.h"

namespace isograd {

/// Every type that is not hidden, by kind and then by name.
std::vector<TypeDescription> describeCatalog(const Catalog& catalog);

} // namespace isograd
