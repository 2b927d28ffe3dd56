#pragma once

#include "base/spirv_instructions.h"

#include <map>
#include <string>
#include <unordered_map>

namespace isograd::spirv {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

/// One instruction of an `IndexedModule`.
struct Operation {
    Instruction words;
    /// 0 where it has none.
    Id type = 0;
    Id result = 0;

    spv::Op opcode() const { return spirv::opcode(words); }
    /// What follows the type and the result.
    Instruction operands() const { return words.subspan(1 + (type != 0 ? 1 : 0) + (result != 0 ? 1 : 0)); }
};

/// From its label to its branch.
using Block = std::span<const Operation>;

struct IndexedFunction {
    const Operation* head = nullptr;
    std::span<const Operation> parameters;
    std::vector<Block> blocks;
};

/// SPIR-V, indexed so that pieces can be copied out of it.
class IndexedModule {
public:
    explicit IndexedModule(Words words);
    IndexedModule(const IndexedModule&) = delete;
    IndexedModule& operator=(const IndexedModule&) = delete;

    const Words& words() const { return words_; }
    /// All that stands before the first function.
    std::span<const Operation> preamble() const { return preamble_; }
    /// Tells a word of an operation that refers to an id from a literal.
    bool isId(const uint32_t& word) const { return isId_[&word - words_.data()]; }

    const Operation& definition(Id id) const { return *definitions_[id]; }
    /// Whether a type, a constant or a variable stands outside all functions.
    bool isGlobal(Id id) const { return definitions_[id] < preamble_.data() + preamble_.size(); }
    /// Empty if it has none.
    std::string_view nameOf(Id id) const;
    std::span<const Operation* const> decorationsOf(Id id) const;

    const IndexedFunction& function(Id id) const { return functions_.at(id); }
    Id functionNamed(const std::string& name) const { return functionsByName_.at(name); }
    const Operation& entryPoint() const;

private:
    void index();

    Words words_;
    std::vector<bool> isId_;
    std::vector<Operation> operations_;
    std::span<const Operation> preamble_;
    std::vector<const Operation*> definitions_;
    std::unordered_map<Id, std::string_view> names_;
    std::unordered_map<Id, std::vector<const Operation*>> decorations_;
    std::map<Id, IndexedFunction> functions_;
    std::map<std::string, Id> functionsByName_;
};

} // namespace isograd::spirv
