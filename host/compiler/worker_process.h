#pragma once

#include <sys/types.h>

#include <stop_token>
#include <string>

namespace isograd {

/// A running copy of the program in compiler/worker. Slang crashes or hangs on some input, which must not take the
/// caller with it; and a run that finds everything in the cache never loads Slang at all.
///
/// It is a program of its own and not a fork, which would be unsafe in a process that has threads.
class WorkerProcess {
public:
    WorkerProcess();
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    /// Sends an encoded Job and returns the encoded Outcome. If it throws, naming `subject`, the worker is of no more
    /// use.
    std::string ask(std::string_view job, std::string_view subject, double timeLimitSeconds,
                    const std::stop_token& token);

private:
    /// Ends the process, and returns the signal that ended it or 0.
    int stop();

    pid_t process_ = 0;
    int socket_ = -1;
};

} // namespace isograd
