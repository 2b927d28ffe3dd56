#include "compiler/worker/server.h"

#include "compiler/worker/culprit.h"
#include "compiler/worker/perform.h"
#include "isograd/error.h"
#include "platform/process.h"
#include "platform/signals.h"

#include <fmt/core.h>

#include <cstdlib>
#include <thread>

namespace isograd {
namespace {

void runJob(Session& session, const CompileJob& job, const Channel& channel) {
    // A fork that ends without a word has then been killed.
    const std::string crash = fmt::format("{}: it crashed. A known cause is fwd_diff or bwd_diff of a method; "
                                          "differentiate a free function instead",
                                          kUnplacedFailure);
    if (!job.seeksCulprit)
        sendOnCrash(channel, encode(Outcome{.error = crash, .isCrash = true}));
    // Nobody may want the outcome any more, whatever Slang is doing. A search for a culprit forks, so it must have no
    // such thread itself; it ends when its attempts do.
    const Attempt attempt = [&] {
        std::thread([&channel] {
            channel.waitUntilHungUp();
            std::_Exit(0);
        }).detach();
        return perform(session, job);
    };
    channel.send(encode(job.seeksCulprit ? Outcome{.error = findCulprit(session, job, attempt)} : attempt()));
}

} // namespace

void serve(slang::IGlobalSession& slang, const Channel& control) {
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
        // If the fork kept `control` open, the compiler could not tell when the server has gone.
        runInDetachedFork(control, [&] { runJob(*session, job, *channel); });
    }
}

} // namespace isograd
