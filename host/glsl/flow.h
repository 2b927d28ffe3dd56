#pragma once

// What depends on what. Neither analysis minds the order of statements, or tells the parts of a variable apart, so
// both err towards more.

#include "glsl/module.h"

#include <set>

namespace isograd::glsl {

/// Whether it stands for a function of shadertoy/support.slang.
bool isSupport(const Module& module, Id function);

/// Which values are made from which.
class DataFlow {
public:
    explicit DataFlow(const Module& module) : module_(module) {}

    /// Takes all that a call gives to be made from all its arguments.
    void addLocal(const Statement& statement);
    /// Leads arguments to the parameters of what is called, and what `owner` returns to its callers.
    void addLinked(const Statement& statement, Id owner);

    /// With the value itself.
    std::set<Id> sourcesOf(Id value) const;

private:
    const Module& module_;
    std::multimap<Id, Id> sources_;
};

/// The part of a shader that one function's result needs.
class ProgramSlice {
public:
    ProgramSlice(const Module& module, Id entry);

    bool needs(Id value) const { return needed_.contains(value); }
    bool needs(const Statement& statement) const { return statements_.contains(&statement); }
    bool needsResultOf(Id function) const { return needed_.contains(function); }

    /// Each comes after those that it calls.
    std::vector<const Function*> functions() const;

    /// Those that a function uses, in what it calls too, and whether it writes them.
    const std::map<Id, bool>& globalsOf(Id function) const { return globals_.at(function); }

private:
    /// What a Break and a Continue belong to.
    struct Enclosing {
        Id function = 0;
        Id breakable = 0;
        Id loop = 0;
    };

    /// Whether it has a needed statement.
    bool mark(const Block& block, const Enclosing& enclosing);
    bool isNeeded(const Statement& statement, const Enclosing& enclosing);
    bool isCallNeeded(const Statement& call);
    void gatherGlobals(Id function);

    const Module& module_;
    std::set<Id> needed_;
    std::set<const Statement*> statements_;
    std::set<Id> called_;
    /// The globals that each function may write, needed or not.
    std::map<Id, std::set<Id>> written_;
    std::map<Id, std::map<Id, bool>> globals_;
    std::vector<Id> order_;
};

/// The globals that a function may write, in what it calls too. `known` keeps the answers.
const std::set<Id>& globalsWrittenBy(const Module& module, Id function, std::map<Id, std::set<Id>>& known);

} // namespace isograd::glsl
