#pragma once

#include <stdexcept>

namespace isograd {

// Library code never prints and never exits. It asserts on its own bugs, and throws one of these for the rest, with a
// message that is complete enough to show as it is.

/// Something that the user gave is wrong: a scene, a module, a file name, an option. The program exits with status 2.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The device or the system failed: no driver, no memory, a full disk. The program exits with status 3.
class SystemError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace isograd
