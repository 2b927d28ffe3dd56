#pragma once

#include "glsl/module.h"

#include <optional>

namespace isograd::glsl {

/// Spells a shader's types, values and operations in Slang.
///
/// A GLSL matrix's columns are the rows of its Slang matrix. So indices stay, and the factors of a product swap.
class Speller {
public:
    explicit Speller(const Module& module) : module_(module) {}

    std::string type(Id id);
    std::string value(Id id);
    /// Declares a struct's member of a type.
    std::string member(Id id, const std::string& name);
    /// A variable, and indices into it.
    std::string place(std::span<const Id> operands);

    /// Of a Store's operands.
    std::string assignment(std::span<const Id> operands, bool isDifferentiated);

    /// Of a Compute. Nothing if WebGL has no such operation.
    std::optional<std::string> expression(const Statement& statement);

    /// Of the arrays, structs and constants that have been spelled.
    const std::string& declarations() const { return declarations_; }

private:
    std::string constant(Id id);
    /// What picks a part of a value of this type. It moves the type on to that part's.
    std::string indexBy(Id& type, Id at);
    std::string index(Id& type, uint32_t at, const std::string& variableAt = {}) const;
    /// A copy of `whole` with another part at these indices.
    std::string replaced(const std::string& whole, Id wholeType, std::span<const Id> indices, const std::string& part);
    std::string shuffle(const Statement& statement);
    bool holdsFloats(Id type) const;

    const Module& module_;
    std::map<Id, std::string> declared_;
    std::string declarations_;
};

/// Whether it compares with the pixels beside its own.
bool isScreenDerivative(const Statement& statement);

/// A literal that reads back as the same float.
std::string floatLiteral(float number);

} // namespace isograd::glsl
