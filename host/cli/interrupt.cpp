#include "cli/interrupt.h"

#include <atomic>
#include <chrono>
#include <csignal>

namespace isograd {
namespace {

using Clock = std::chrono::steady_clock;

/// Programs such as `timeout` signal both a process and its group, so one request can arrive twice within this time.
constexpr std::chrono::milliseconds kEcho(500);

/// When the first request came, or else the clock's start.
std::atomic<Clock::time_point> firstRequest;
static_assert(std::atomic<Clock::time_point>::is_always_lock_free);

void handleInterrupts(void (*handler)(int)) {
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

void noteRequest(int signal) {
    const Clock::time_point now = Clock::now();
    Clock::time_point first;
    if (!firstRequest.compare_exchange_strong(first, now) && signal == SIGINT && now - first > kEcho) {
        handleInterrupts(SIG_DFL);
        std::raise(SIGINT);
    }
}

} // namespace

InterruptFlag::InterruptFlag() {
    firstRequest = Clock::time_point();
    handleInterrupts(noteRequest);
}

InterruptFlag::~InterruptFlag() {
    // After a request the program is on its way out, and an echo must not spoil its exit status.
    if (!isSet())
        handleInterrupts(SIG_DFL);
}

bool InterruptFlag::isSet() const {
    return firstRequest.load() != Clock::time_point();
}

} // namespace isograd
