#pragma once

#include "platform/channel.h"

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace isograd {

/// Another program, which is spawned and not forked, so that it is safe to start beside threads, drivers and CUDA.
/// It prints nothing, Ctrl-C does not reach it, and it is killed with this object.
class ChildProcess {
public:
    /// The program gets `channel` from `channelToParent`. Throws std::system_error.
    ChildProcess(const std::filesystem::path& program, Channel channel);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

private:
    int id_ = 0;
};

Channel channelToParent();

/// Runs an installed program in a folder, with no shell, and waits for it. Its errors go to the file `log` there.
/// Returns whether it succeeded, and throws std::system_error if it cannot be started.
bool runProgram(std::vector<std::string> command, const std::filesystem::path& folder, const std::string& log);

// Forks are only for a process that has one thread. Neither runs destructors or exit handlers.

/// Runs `work` in a copy of this process, in which `unshared` is closed. Nobody waits for it.
void runInDetachedFork(const Channel& unshared, const std::function<void()>& work);
/// Runs `work` in a copy of this process, and tells whether it returned true without crashing.
bool succeedsInFork(const std::function<bool()>& work);

/// Sets a variable of this process's environment, unless it has a value.
void setEnvironmentDefault(const char* name, const char* value);

std::string hostName();

} // namespace isograd
