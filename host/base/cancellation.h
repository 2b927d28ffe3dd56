#pragma once

#include <stop_token>

namespace isograd {

/// While it lives, the calling thread's compilations and long jobs end with `Cancelled` once the token asks them to.
/// The token belongs to the thread, so that the many layers in between need not pass it on.
class CancellationScope {
public:
    explicit CancellationScope(std::stop_token token);
    CancellationScope(const CancellationScope&) = delete;
    CancellationScope& operator=(const CancellationScope&) = delete;
    ~CancellationScope();

private:
    std::stop_token outer_;
};

/// That of the calling thread's innermost scope.
const std::stop_token& cancellationToken();

void throwIfCancelled();

} // namespace isograd
