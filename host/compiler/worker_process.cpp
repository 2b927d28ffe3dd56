#include "compiler/worker_process.h"

#include "base/error.h"
#include "base/installation.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

namespace isograd {
namespace {

/// Starts the worker with `channel` as its standard input. Returns 0 or an errno.
int spawn(std::string program, Channel channel, pid_t& process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel.socket(), STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

    // In a process group of its own it is out of reach of Ctrl-C, which would look like a crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    const std::array<char*, 2> arguments = {program.data(), nullptr};
    const int error = posix_spawn(&process, program.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

} // namespace

WorkerProcess::WorkerProcess(std::pair<Channel, Channel> ends) : control_(std::move(ends.first)) {
    const std::string program = compilerWorkerProgram();
    const int error = spawn(program, std::move(ends.second), process_);
    // The worker greets us once it has loaded Slang, so that a broken installation is not blamed on the user's code.
    if (error != 0 || !control_.receive()) {
        stop();
        throw SystemError(fmt::format("cannot start the Slang compiler, {}: {}", program,
                                      error != 0 ? std::generic_category().message(error)
                                                 : "it cannot load Slang; run it to see why"));
    }
}

WorkerProcess::~WorkerProcess() {
    stop();
}

void WorkerProcess::stop() const {
    if (process_ <= 0)
        return;
    kill(process_, SIGKILL);
    while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

bool WorkerProcess::isRunning() const {
    // After its greeting, all that can come from it is the end.
    pollfd request = {.fd = control_.socket(), .events = POLLIN};
    return poll(&request, 1, 0) <= 0;
}

Channel WorkerProcess::connect() const {
    auto [ours, theirs] = Channel::open();
    control_.sendChannel(theirs); // If this fails, so does the first use of `ours`.
    return std::move(ours);
}

std::string WorkerProcess::ask(std::string_view job, std::string_view subject, double timeLimitSeconds,
                               const std::stop_token& token) const {
    const Channel channel = connect(); // Closing it ends the job.
    const std::stop_callback hangUp(token, [&] { channel.hangUp(); });
    if (channel.send(job) && !channel.waitUntilReadable(timeLimitSeconds))
        throw InputError(fmt::format("{}: the Slang compiler did not finish in {:g} s. A known cause is a "
                                     "differentiable parameter whose type is an interface; use a generic instead",
                                     subject, timeLimitSeconds));
    std::optional<std::string> outcome = channel.receive();
    if (token.stop_requested())
        throw InputError(fmt::format("{}: the compilation was stopped", subject));
    if (!outcome)
        throw SystemError(fmt::format("{}: the Slang compiler was killed, perhaps for lack of memory", subject));
    return std::move(*outcome);
}

} // namespace isograd
