#pragma once

#include "codegen/value_writer.h"

namespace isograd {

/// Kernels may read this far beyond a record: two quads before they know its size, and more into a stand-in.
constexpr uint32_t kPaddingQuads = 4;

/// Turns records of the parameter buffer into values: a function for each type, and a struct for each set of parts.
class Loaders : public ValueWriter {
public:
    explicit Loaders(const Catalog& catalog);

    /// The function that loads a record of this type from a parameter source. The first call writes it.
    std::string functionFor(const Layout& type);

private:
    std::string number(const Field& field, uint32_t word) override;
    std::string tensor(const Field& field, uint32_t word) override;
    std::string image(const Field& field, uint32_t word) override;
    std::string triangles(const Field& field, uint32_t word) override;
    std::string partsType(const Layout& parts) override;
    std::string fillParts(const std::string& variable, const Field& field, uint32_t word, const Body& body) override;

    std::map<const Layout*, std::string> functions_;
    std::map<const Layout*, std::string> structs_;
};

} // namespace isograd
