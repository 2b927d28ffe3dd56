#pragma once

// For programs with a command line, such as isograd's own. Some of these change the whole process, so the rest of the
// library never calls them.

#include <cstddef>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace isograd {

/// Call it first in `main`. It turns off Mesa's layer that reorders devices, which complains where there is no desktop,
/// and makes a write past a limit on file size an Error and not a signal.
void prepareProcess();

/// While it lives, Ctrl-C and SIGTERM only ask a token to stop, so that work can keep what it has. Ctrl-C again, half a
/// second later or more, ends the program as usual. A request is never taken back.
class InterruptGuard {
public:
    InterruptGuard();
    InterruptGuard(const InterruptGuard&) = delete;
    InterruptGuard& operator=(const InterruptGuard&) = delete;
    ~InterruptGuard();

    /// For `Monitor::stop`.
    const std::stop_token& token() const { return token_; }

private:
    std::stop_token token_;
};

/// The columns of the terminal that standard error goes to; 0 if it goes to none.
std::size_t terminalColumns();

/// The candidate that `name` is most likely a slip for, if any is close.
std::optional<std::string> suggestName(std::string_view name, const std::vector<std::string>& candidates);

/// What Vulkan's validation layers have said since the last call. ISOGRAD_VALIDATE=1 turns them on.
std::vector<std::string> validationMessages();

} // namespace isograd
