#include "support/support.h"

#include "isograd/error.h"
#include "platform/files.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace isograd::test {

RunResult runProgram(const std::vector<std::string>& command, const RunOptions& options) {
    std::vector<std::string> words = {"env"};
    for (const auto& [name, value] : options.environment)
        words.emplace_back(name).append("=").append(value);
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words)
        argv.push_back(word.data());
    argv.push_back(nullptr);

    const TempFolder output;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (output / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (output / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    if (!options.folder.empty())
        posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
    pid_t child = 0;
    const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw SystemError("cannot start " + command.front());

    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), readFile(output / "out"),
            readFile(output / "err")};
}

RunResult runIsograd(std::vector<std::string> arguments, const RunOptions& options) {
    arguments.insert(arguments.begin(), buildPath("isograd"));
    return runProgram(arguments, options);
}

} // namespace isograd::test
