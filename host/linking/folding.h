#pragma once

// Constant propagation, as far as it spares the linker and the driver code that a scene never reaches.

#include "linking/spirv_module.h"

#include <functional>
#include <optional>
#include <unordered_set>

namespace isograd::spirv {

/// The value of a bool or of an integer, if it is the same whenever a kernel runs.
using Known = std::optional<uint32_t>;
using Lookup = std::function<Known(Id)>;

/// Of a constant. `features` has the values of those specialisation constants that are settled, by their ids.
Known constantValue(const IndexedModule& module, Id id, const std::map<uint32_t, uint32_t>& features);

/// Those among its operands.
std::vector<Id> labelsIn(const IndexedModule& module, const Operation& operation);

/// What is certain about one function.
class Folding {
public:
    /// Is asked once for each call that may be reached, and can look up its arguments.
    using CallFolder = std::function<Known(const Operation& call, const Lookup&)>;

    Folding(const IndexedModule& module, const IndexedFunction& function, Lookup constants, const CallFolder& foldCall);

    bool isReached(Id label) const { return reached_.contains(label); }
    Known valueOf(Id id) const;
    /// What it returns.
    Known result() const;

private:
    void fold(Block block, const CallFolder& foldCall);
    Known foldPhi(const Operation& phi, Id label) const;
    std::vector<Id> takenBy(const Operation& branch) const;

    const IndexedModule& module_;
    Lookup constants_;
    std::unordered_map<Id, uint32_t> values_;
    /// For each block that may be reached, those that lead to it.
    std::unordered_map<Id, std::unordered_set<Id>> reached_;
    std::vector<Known> results_;
};

/// The value that all have, if they agree.
Known commonValue(const std::vector<Known>& values);

} // namespace isograd::spirv
