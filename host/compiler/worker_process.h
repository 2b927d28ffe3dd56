#pragma once

#include "compiler/channel.h"

#include <sys/types.h>

#include <stop_token>

namespace isograd {

/// A running copy of the program in compiler/worker. Slang crashes or hangs on some input, which must not take the
/// caller with it; and a run that finds everything in the cache never loads Slang at all.
///
/// It is a program of its own and not a fork, which would be unsafe in a process that has threads.
class WorkerProcess {
public:
    WorkerProcess() : WorkerProcess(Channel::open()) {}
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    /// Sends an encoded CompileJob and returns the encoded Outcome. Its errors name `subject`. Threads may ask at once.
    std::string ask(std::string_view job, std::string_view subject, double timeLimitSeconds,
                    const std::stop_token& token) const;

    /// No job ends it, but the system may.
    bool isRunning() const;

private:
    explicit WorkerProcess(std::pair<Channel, Channel> ends);
    Channel connect() const;
    void stop() const;

    Channel control_;
    pid_t process_ = 0;
};

} // namespace isograd
