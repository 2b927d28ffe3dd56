#pragma once

#include <cstddef>

namespace isograd {

/// The columns of the terminal that standard error goes to; 0 if it goes to none.
std::size_t errorTerminalColumns();

} // namespace isograd
