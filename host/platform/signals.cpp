#include "platform/signals.h"

#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

namespace isograd {
namespace {

using Clock = std::chrono::steady_clock;

/// Programs such as `timeout` signal both a process and its group, so one request can arrive twice within this time.
constexpr std::chrono::milliseconds kEcho(500);

/// When the first request came, or else the clock's start.
std::atomic<Clock::time_point> firstRequest;
static_assert(std::atomic<Clock::time_point>::is_always_lock_free);
sem_t requested;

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
    if (firstRequest.compare_exchange_strong(first, now)) {
        sem_post(&requested);
    } else if (signal == SIGINT && now - first > kEcho) {
        handleInterrupts(SIG_DFL);
        std::raise(SIGINT);
    }
}

/// A signal handler may post a semaphore, but must not run a stop token's callbacks. A thread does that.
std::stop_token relayRequest() {
    sem_init(&requested, 0, 0);
    std::stop_source source;
    std::thread([source]() mutable {
        while (sem_wait(&requested) != 0) {
        }
        source.request_stop();
    }).detach();
    return source.get_token();
}

const Channel* crashChannel = nullptr;
/// Made beforehand, as a signal handler must not allocate.
std::string crashMessage;

void reportCrash(int /*signal*/) {
    crashChannel->send(crashMessage);
    _exit(1);
}

} // namespace

std::stop_token catchInterrupts() {
    static const std::stop_token token = relayRequest();
    handleInterrupts(noteRequest);
    return token;
}

void releaseInterrupts() {
    if (firstRequest.load() == Clock::time_point())
        handleInterrupts(SIG_DFL);
}

void ignoreFileSizeSignal() {
    std::signal(SIGXFSZ, SIG_IGN);
}

void sendOnCrash(const Channel& channel, std::string message) {
    crashChannel = &channel;
    crashMessage = std::move(message);
    // A stack that has overflowed has no room for the handler.
    static std::array<char, 1 << 16> room;
    const stack_t stack = {.ss_sp = room.data(), .ss_size = room.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_handler = reportCrash;
    action.sa_flags = SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
        sigaction(signal, &action, nullptr);
}

} // namespace isograd
