#include "compiler/worker/server.h"

#include "base/error.h"
#include "compiler/worker/culprit.h"
#include "compiler/worker/perform.h"

#include <fmt/core.h>

#include <unistd.h>

#include <csignal>
#include <thread>

namespace isograd {
namespace {

/// In a fork, that of its job.
const Channel* jobChannel = nullptr;
/// Made beforehand, as a signal handler must not allocate.
std::string crashOutcome;

void reportCrash(int /*signal*/) {
    jobChannel->send(crashOutcome);
    _exit(1);
}

/// A fork that ends without a word has then been killed.
void reportCrashesTo(const Channel& channel) {
    jobChannel = &channel;
    crashOutcome =
        encode(Outcome{.error = fmt::format("{}: it crashed. A known cause is fwd_diff or bwd_diff of a method; "
                                            "differentiate a free function instead",
                                            kUnplacedFailure),
                       .isCrash = true});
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

[[noreturn]] void runAsFork(Session& session, const CompileJob& job, const Channel& channel) {
    if (!job.seeksCulprit)
        reportCrashesTo(channel);
    // Nobody may want the outcome any more, whatever Slang is doing.
    std::thread([&channel] {
        channel.waitUntilHungUp();
        _exit(0);
    }).detach();
    channel.send(encode(job.seeksCulprit ? Outcome{.error = findCulprit(session, job)} : perform(session, job)));
    _exit(0);
}

} // namespace

void serve(slang::IGlobalSession& slang, const Channel& control) {
    std::signal(SIGCHLD, SIG_IGN); // Forks that have ended need no waiting for.
    control.send("ready");
    std::optional<Session> session;
    while (const std::optional<Channel> channel = control.receiveChannel()) {
        const std::optional<std::string> message = channel->receive();
        if (!message)
            continue;
        const CompileJob job = decodeJob(*message);
        try {
            if (!session || !session->isPreparedFor(job))
                session.emplace(slang, job).prepare();
        } catch (const InputError& error) {
            channel->send(encode(Outcome{.error = error.what()}));
            continue;
        }
        if (fork() == 0) {
            close(control.socket()); // Or the compiler could not tell when the server has gone.
            runAsFork(*session, job, *channel);
        }
    }
}

} // namespace isograd
