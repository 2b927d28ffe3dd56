#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace isograd {

/// A 128-bit xxHash of the bytes as 32 hexadecimal digits. It is the same on every machine.
std::string hashHex(std::string_view bytes);

uint64_t hash64(std::string_view bytes);

} // namespace isograd
