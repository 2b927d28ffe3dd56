#include "program/loop_guard.h"

#include "gpu/device.h"

#include <array>

namespace isograd {
namespace {

constexpr std::array<uint32_t, 2> kArmed{3, 0};

} // namespace

SystemError loopLimitError() {
    return SystemError(
        "one ray or point needs more loop turns than this driver allows; use a GPU or lavapipe from Mesa "
        "26 or later, or give the shape fewer parts or iterations");
}

LoopGuard::LoopGuard(Device& device) : buffer_(Buffer::from(device, kArmed)), isNeeded_(device.info().isSoftware) {}

void LoopGuard::check() {
    if (!isNeeded_ || buffer_.download<uint32_t>().back() == 0)
        return;
    buffer_.upload(kArmed);
    throw loopLimitError();
}

} // namespace isograd
