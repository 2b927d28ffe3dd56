#pragma once

#include <cstdint>
#include <set>
#include <vector>

namespace isograd {

using SetAndBinding = std::pair<uint32_t, uint32_t>;

/// The places that the code refers to. Slang leaves out of it what the entry point never reaches.
std::set<SetAndBinding> bindingsIn(const std::vector<uint32_t>& spirv);

/// Says that storage images are RGBA float32, as all of ours are. Slang leaves the format of RWTexture2D open, which
/// needs a feature that Debian 12's lavapipe lacks.
std::vector<uint32_t> withKnownImageFormats(const std::vector<uint32_t>& spirv);

/// With values in place of local variables, and without what is not used. Slang leaves that to the driver.
std::vector<uint32_t> simplified(const std::vector<uint32_t>& spirv);

} // namespace isograd
