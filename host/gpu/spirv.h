#pragma once

// What the gpu layer needs to know of a kernel's code, and to add to it.

#include <cstdint>
#include <span>
#include <vector>

namespace isograd {

/// Whether it asks how many groups its dispatch has, as Slang's `WorkgroupCount()` does.
bool readsGroupCount(std::span<const uint32_t> spirv);

/// The same code, with the request that 32-bit floats keep NaN, infinities and the sign of zero. Unless it is asked to,
/// a driver may assume that there are none, and so hide them from `check` and from the count of bad samples.
std::vector<uint32_t> preservingNan(std::span<const uint32_t> spirv);

/// The same code, in which the boolean specialisation constant i is false unless `bits` has the bit i.
std::vector<uint32_t> specialized(std::span<const uint32_t> spirv, uint32_t bits);

} // namespace isograd
