#pragma once

#include "codegen/loaders.h"

#include <deque>

namespace isograd {

/// The library's structs of a kind, in their order, also those that a user's type hides.
std::vector<const TypeInfo*> libraryStructs(const Catalog& catalog, TypeKind kind);

/// Loaders for the library's structs with the stand-ins of slang/linking/stand_ins.slang as their operands.
class OpenTypes : public Loaders {
public:
    /// With `isTracked`, the reverse derivative of an operand is also by its numbers.
    OpenTypes(const Catalog& catalog, bool isTracked) : Loaders(catalog), catalog_(catalog), isTracked_(isTracked) {}

    /// Its operands have no words.
    const Layout& layoutOf(const TypeInfo& type);

private:
    std::string partsType(const Layout& parts) override { return standIn("Parts", parts.name); }
    std::string fillParts(const std::string& variable, const Field& field, uint32_t word, const Body& body) override;
    std::string finishStruct(const std::string& variable, const Field& field) override;

    std::string standIn(std::string_view kind, std::string_view whose) const;

    const Catalog& catalog_;
    bool isTracked_;
    std::deque<Layout> layouts_;
};

} // namespace isograd
