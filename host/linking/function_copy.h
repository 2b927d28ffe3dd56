#pragma once

#include "linking/module_writer.h"

namespace isograd::spirv {

/// What takes the place of a call.
struct Callee {
    /// 0 if the call stands for `value` or for `word`.
    Id function = 0;
    /// Whether the caller's record follows the arguments.
    bool takesRecord = false;
    Known value = {};
    /// A float of the caller's record.
    uint32_t word = 0;
};

using CallResolver = std::function<Callee(const Operation& call, const Lookup& valueOf)>;

/// Writes a copy of a function, with other callees and without the code that it cannot reach. Unless
/// `recordType` is 0, the copy has one more parameter: an array of that type, of the quads of a record.
Callee copyFunction(ModuleWriter& writer, const IndexedModule& module, Id function, Id recordType,
                    const CallResolver& resolve);

} // namespace isograd::spirv
