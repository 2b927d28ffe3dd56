#include "base/cancellation.h"

#include "isograd/error.h"

#include <utility>

namespace isograd {
namespace {

thread_local std::stop_token current;

} // namespace

CancellationScope::CancellationScope(std::stop_token token) : outer_(std::exchange(current, std::move(token))) {}

CancellationScope::~CancellationScope() {
    current = std::move(outer_);
}

const std::stop_token& cancellationToken() {
    return current;
}

void throwIfCancelled() {
    if (current.stop_requested())
        throw Cancelled();
}

} // namespace isograd
