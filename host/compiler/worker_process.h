#pragma once

#include "platform/process.h"

namespace isograd {

/// A running copy of the program in compiler/worker. Slang crashes or hangs on some input, which must not take the
/// caller with it; and a run that finds everything in the cache never loads Slang at all.
class WorkerProcess {
public:
    WorkerProcess() : WorkerProcess(Channel::open()) {}

    /// Sends an encoded CompileJob and returns the encoded Outcome. Its errors name `subject`. Threads may ask at once.
    std::string ask(std::string_view job, std::string_view subject, double timeLimitSeconds) const;

    /// No job ends it, but the system may.
    bool isRunning() const;

private:
    explicit WorkerProcess(std::pair<Channel, Channel> ends);
    Channel connect() const;

    Channel control_;
    std::optional<ChildProcess> process_;
};

} // namespace isograd
