#pragma once

#include "compiler/catalog.h"
#include "compiler/worker/owned.h"

#include <set>

namespace isograd {

/// `parameters` are those of the struct that has the field.
FieldType describeFieldType(slang::TypeReflection& type, const std::vector<GenericParameter>& parameters);

/// A struct that is not among `slangNames`, such as a nested one, cannot be named by generated code. It becomes Other.
void markUnknownStructs(FieldType& type, const std::set<std::string>& slangNames);

/// As Slang spells it: "float3", "float[4]", "Frame".
std::string spellType(slang::TypeReflection& type);

} // namespace isograd
