#pragma once

#include "compiler/compiled_kernel.h"
#include "linking/folding.h"

#include <set>

namespace isograd::spirv {

/// Puts a kernel together from pieces of several modules. Types, constants and buffers come over when a function first
/// uses them, and equal ones become one.
class ModuleWriter {
public:
    /// The result has the entry point and the bindings of `kernel`, whose parsed code is `module`. `features` is as for
    /// `constantValue`.
    ModuleWriter(const CompiledKernel& kernel, const IndexedModule& module, std::map<uint32_t, uint32_t> features);

    Id newId() { return bound_++; }

    /// What stands here for a global of a module.
    Id import(const IndexedModule& module, Id id);
    Known valueOf(const IndexedModule& module, Id id) const { return constantValue(module, id, features_); }
    /// Gives `copy` the decorations of a value in one of the module's functions.
    void decorate(Id copy, const IndexedModule& module, Id original);

    /// A type if `type` is 0, and else a constant of that type.
    Id declare(spv::Op operation, Id type, const Words& operands);
    /// Of a bool's type or an integer's.
    Id constant(Id type, uint32_t value);
    Id uintType() { return declare(spv::OpTypeInt, 0, {32, 0}); }
    Id floatType() { return declare(spv::OpTypeFloat, 0, {32}); }

    void addFunction(const Words& code) { functions_.insert(functions_.end(), code.begin(), code.end()); }

    /// `main` takes the place of the entry point's function.
    CompiledKernel finish(Id main);

private:
    struct Declaration {
        spv::Op operation;
        Id type;
        Words operands;
        /// Whole instructions, whose target is 0.
        std::vector<Words> decorations = {};
        /// Keeps apart variables that no binding names.
        Id serial = 0;

        bool operator<(const Declaration& other) const;
    };

    Declaration describe(const IndexedModule& module, Id id);
    Id add(const Declaration& declaration);
    void addDecoration(Words decoration, Id target);
    Words requirements() const;

    const CompiledKernel& kernel_;
    const IndexedModule& module_;
    std::map<uint32_t, uint32_t> features_;
    Id bound_ = 1;
    std::map<const IndexedModule*, std::unordered_map<Id, Id>> imported_;
    std::map<Declaration, Id> declared_;
    Id boolType_ = 0;
    bool hasAddresses_ = false;
    std::set<uint32_t> bindings_;
    Words variables_;
    Words instructionSets_;
    Words decorations_;
    Words globals_;
    Words functions_;
};

} // namespace isograd::spirv
