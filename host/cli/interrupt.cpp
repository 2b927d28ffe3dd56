#include "cli/interrupt.h"

#include <atomic>
#include <csignal>

namespace isograd {
namespace {

std::atomic<bool> interrupted = false;

void handleInterrupts(void (*handler)(int)) {
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

} // namespace

InterruptFlag::InterruptFlag() {
    interrupted = false;
    handleInterrupts([](int /*signal*/) { interrupted = true; });
}

InterruptFlag::~InterruptFlag() {
    handleInterrupts(SIG_DFL);
}

bool InterruptFlag::isSet() const {
    return interrupted;
}

} // namespace isograd
