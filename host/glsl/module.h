#pragma once

// A shader as glslang's SPIR-V has it, with its branches gathered back into statements.

#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace isograd::glsl {

/// Of a type, a value or a function. 0 is none.
using Id = uint32_t;

struct Type {
    enum class Kind { Void, Bool, Int, Uint, Float, Vector, Matrix, Array, Struct };

    Kind kind = Kind::Void;
    /// A vector's components, a matrix's columns, an array's elements.
    Id element = 0;
    /// Of those, or of members. 0 for a scalar.
    uint32_t count = 0;
    std::vector<Id> members = {};
    std::vector<std::string> memberNames = {};

    Id part(uint32_t index) const { return kind == Kind::Struct ? members[index] : element; }
};

struct SsaValue {
    enum class Kind { Computed, Constant, Local, Global };

    Kind kind = Kind::Computed;
    /// For a variable, that of what it holds.
    Id type = 0;
    /// A constant has one of these two. With neither, it is all zeros.
    uint32_t bits = 0;
    std::vector<Id> parts = {};

    bool isVariable() const { return kind == Kind::Local || kind == Kind::Global; }
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
    enum class Kind {
        /// `operation` of the operands and literals.
        Compute,
        /// The operands are a variable and indices into it.
        Load,
        /// The same, and then the value.
        Store,
        /// Of `function`. An operand is a variable, unless its parameter is `const`.
        Call,
        /// A condition, and two blocks.
        If,
        /// Its body, and what follows each round. Only a Break or a Return ends it.
        Loop,
        /// A number, and a block for each literal and for the default. None falls through.
        Switch,
        /// One block.
        Scope,
        Break,
        Continue,
        /// With a value, or none.
        Return,
    };

    Kind kind = Kind::Compute;
    /// The value that it gives. A loop and a switch have a name of their own here.
    Id result = 0;
    std::vector<Id> operands = {};
    std::vector<Block> blocks = {};
    spv::Op operation = spv::OpNop;
    std::vector<uint32_t> literals = {};
    Id function = 0;
    /// An If that is the condition of a `for` or a `while`.
    bool isLoopTest = false;
    int line = 0;
};

struct Parameter {
    Id value = 0;
    /// `out` or `inout`.
    bool isOutput = false;
};

struct Function {
    Id id = 0;
    Id resultType = 0;
    std::vector<Parameter> parameters = {};
    Block body = {};
    int line = 0;
};

struct Module {
    std::map<Id, Type> types;
    std::map<Id, SsaValue> values;
    std::map<Id, Function> functions;
    std::map<Id, std::string> names;
    /// It begins by setting the globals.
    Id main = 0;
    Id nextId = 1;

    const Type& typeOf(Id value) const { return types.at(values.at(value).type); }
    /// Empty if it has none.
    std::string nameOf(Id id) const { return names.contains(id) ? names.at(id) : ""; }
    /// 0 if no statement uses one of that name.
    Id globalNamed(std::string_view name) const;

    /// The scalar of a kind, or a vector of it.
    Id numericType(Type::Kind scalar, uint32_t components = 1);
    bool isFloats(Id type, uint32_t components) const;
    /// That of a scalar, or of the scalars of a vector, matrix or array.
    Type::Kind scalarOf(Id type) const;

    Id add(SsaValue value);
    /// A constant in which every float is `number`, and all else 0.
    Id filled(Id type, float number);
};

/// Throws an InputError for what WebGL's GLSL does not have.
Module readModule(std::span<const uint32_t> spirv);

/// Calls `visit` for each statement at any depth, in order.
template <typename Statements, typename Visit>
void forEachStatement(Statements& block, const Visit& visit) {
    for (auto& statement : block) {
        visit(statement);
        for (auto& inner : statement.blocks)
            forEachStatement(inner, visit);
    }
}

} // namespace isograd::glsl
