#include "base/warnings.h"

#include <utility>

namespace isograd {
namespace {

thread_local WarningScope* innermostWarningScope = nullptr;

} // namespace

WarningScope::WarningScope(const Monitor& monitor)
    : monitor_(monitor), outer_(std::exchange(innermostWarningScope, this)) {}

WarningScope::~WarningScope() {
    innermostWarningScope = outer_;
}

void warn(const std::string& text) {
    if (WarningScope* scope = innermostWarningScope; scope != nullptr && scope->said_.insert(text).second)
        scope->monitor_.say(Message::Level::Warning, text);
}

} // namespace isograd
