#include "compiler/worker_process.h"

#include "base/error.h"
#include "base/installation.h"
#include "base/stopwatch.h"
#include "compiler/protocol.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstring>
#include <functional>
#include <utility>

namespace isograd {
namespace {

/// Starts the worker with `socket` as its standard input. Returns 0 or an errno.
int spawn(std::string program, int socket, pid_t& process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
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

bool waitUntilReadable(int socket, double seconds) {
    const Stopwatch waited;
    pollfd request = {.fd = socket, .events = POLLIN};
    while (waited.seconds() < seconds)
        if (poll(&request, 1, static_cast<int>(std::ceil(1000 * std::min(seconds - waited.seconds(), 1.0)))) > 0)
            return true;
    return false;
}

} // namespace

WorkerProcess::WorkerProcess() {
    const std::string program = compilerWorkerProgram();
    const auto failure = [&](std::string_view reason) {
        return SystemError(fmt::format("cannot start the Slang compiler, {}: {}", program, reason));
    };

    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw failure(std::generic_category().message(errno));
    socket_ = ends[0];
    const int error = spawn(program, ends[1], process_);
    close(ends[1]);

    // The worker greets us once it has loaded Slang, so that a broken installation is not blamed on the user's code.
    if (error != 0 || !receiveMessage(socket_)) {
        stop();
        throw failure(error != 0 ? std::generic_category().message(error) : "it cannot load Slang; run it to see why");
    }
}

WorkerProcess::~WorkerProcess() {
    stop();
}

int WorkerProcess::stop() {
    int status = 0;
    if (const pid_t process = std::exchange(process_, 0); process > 0) {
        kill(process, SIGKILL);
        while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
        }
    }
    if (socket_ >= 0)
        close(std::exchange(socket_, -1));
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

std::string WorkerProcess::ask(std::string_view job, std::string_view subject, double timeLimitSeconds,
                               const std::stop_token& token) {
    std::optional<std::stop_callback<std::function<void()>>> hangUp;
    hangUp.emplace(token, [this] { shutdown(socket_, SHUT_RDWR); });
    if (sendMessage(socket_, job) && !waitUntilReadable(socket_, timeLimitSeconds))
        throw InputError(fmt::format("{}: the Slang compiler did not finish in {:g} s. A known cause is a "
                                     "differentiable parameter whose type is an interface; use a generic instead",
                                     subject, timeLimitSeconds));
    std::optional<std::string> outcome = receiveMessage(socket_);
    hangUp.reset();
    if (token.stop_requested())
        throw InputError(fmt::format("{}: the compilation was stopped", subject));
    if (outcome)
        return std::move(*outcome);

    const int signal = stop();
    if (signal == SIGKILL || signal == SIGTERM)
        throw SystemError(fmt::format("{}: the Slang compiler was killed, perhaps for lack of memory", subject));
    throw InputError(fmt::format("{}: the Slang compiler crashed. Known causes are a derivative of a derivative, and "
                                 "fwd_diff or bwd_diff of a method; differentiate a free function instead",
                                 subject));
}

} // namespace isograd
