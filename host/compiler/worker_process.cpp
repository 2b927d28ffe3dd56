#include "compiler/worker_process.h"

#include "base/cancellation.h"
#include "isograd/error.h"
#include "platform/installation.h"

#include <fmt/core.h>

#include <system_error>

namespace isograd {

WorkerProcess::WorkerProcess(std::pair<Channel, Channel> ends) : control_(std::move(ends.first)) {
    const auto failure = [](const std::string& reason) {
        return SystemError(
            fmt::format("cannot start the Slang compiler, {}: {}", compilerWorkerProgram().string(), reason));
    };
    try {
        process_.emplace(compilerWorkerProgram(), std::move(ends.second));
    } catch (const std::system_error& error) {
        throw failure(error.code().message());
    }
    // The worker greets us once it has loaded Slang, so that a broken installation is not blamed on the user's code.
    if (!control_.receive())
        throw failure("it cannot load Slang; run it to see why");
}

bool WorkerProcess::isRunning() const {
    // After its greeting, all that can come from it is the end.
    return !control_.waitUntilReadable(0);
}

Channel WorkerProcess::connect() const {
    auto [ours, theirs] = Channel::open();
    control_.sendChannel(theirs); // If this fails, so does the first use of `ours`.
    return std::move(ours);
}

std::string WorkerProcess::ask(std::string_view job, std::string_view subject, double timeLimitSeconds) const {
    const Channel channel = connect(); // Closing it ends the job.
    const std::stop_callback hangUp(cancellationToken(), [&] { channel.hangUp(); });
    if (channel.send(job) && !channel.waitUntilReadable(timeLimitSeconds))
        throw InputError(fmt::format("{}: the Slang compiler did not finish in {:g} s. A known cause is a "
                                     "differentiable parameter whose type is an interface; use a generic instead",
                                     subject, timeLimitSeconds));
    std::optional<std::string> outcome = channel.receive();
    throwIfCancelled();
    if (!outcome)
        throw SystemError(fmt::format("{}: the Slang compiler was killed, perhaps for lack of memory", subject));
    return std::move(*outcome);
}

} // namespace isograd
