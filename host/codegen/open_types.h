#pragma once

#include "codegen/loaders.h"

#include <deque>

namespace isograd {

/// The library's structs of a kind, in their order, also those that a user's type hides.
std::vector<const TypeInfo*> libraryStructs(const Catalog& catalog, TypeKind kind);

/// Loaders for the library's structs with the stand-ins of slang/linking/stand_ins.slang as their operands.
class OpenTypes : public Loaders {
public:
    explicit OpenTypes(const Catalog& catalog) : Loaders(catalog), catalog_(catalog) {}

    /// Its operands have no words.
    const Layout& layoutOf(const TypeInfo& type);

private:
    std::string partsType(const Layout& parts) override { return parts.name; }
    std::string fillParts(const std::string& variable, const Field& field, uint32_t word, const Body& body) override;

    const Catalog& catalog_;
    std::deque<Layout> layouts_;
};

} // namespace isograd
