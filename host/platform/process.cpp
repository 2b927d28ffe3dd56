#include "platform/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <csignal>
#include <system_error>

namespace isograd {
namespace {

/// A lock that another thread held at that moment would stay locked in the copy, which then hangs now and then.
pid_t forkOnlyThread() {
    assert(std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task")) == 1);
    return fork();
}

} // namespace

ChildProcess::ChildProcess(const std::filesystem::path& program, Channel channel) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel.socket(), STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

    // In a process group of its own it is out of reach of Ctrl-C, which would look like a crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    std::string name = program;
    const std::array<char*, 2> arguments = {name.data(), nullptr};
    const int error = posix_spawn(&id_, program.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category());
}

ChildProcess::~ChildProcess() {
    // In a fork of the process that started it, it is no child, and must live on.
    if (waitpid(id_, nullptr, WNOHANG) != 0)
        return;
    kill(id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

Channel channelToParent() {
    return Channel(STDIN_FILENO);
}

bool runProgram(std::vector<std::string> command, const std::filesystem::path& folder, const std::string& log) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
    pid_t id = 0;
    const int error = posix_spawnp(&id, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category());
    int status = 1;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

void runInDetachedFork(const Channel& unshared, const std::function<void()>& work) {
    std::signal(SIGCHLD, SIG_IGN); // The system then clears away forks that have ended.
    if (forkOnlyThread() != 0)
        return;
    close(unshared.socket());
    work();
    _exit(0);
}

bool succeedsInFork(const std::function<bool()>& work) {
    std::signal(SIGCHLD, SIG_DFL);
    const pid_t child = forkOnlyThread();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        _exit(work() ? 0 : 1);
    }
    int status = 1;
    waitpid(child, &status, 0);
    return status == 0;
}

void setEnvironmentDefault(const char* name, const char* value) {
    setenv(name, value, 0);
}

std::string hostName() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

} // namespace isograd
