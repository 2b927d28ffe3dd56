#pragma once

#include "isograd/monitor.h"

#include <set>

namespace isograd {

/// While it lives, the calling thread's warnings go to the monitor, each once.
class WarningScope {
public:
    explicit WarningScope(const Monitor& monitor);
    WarningScope(const WarningScope&) = delete;
    WarningScope& operator=(const WarningScope&) = delete;
    ~WarningScope();

private:
    friend void warn(const std::string& text);

    const Monitor& monitor_;
    WarningScope* outer_;
    std::set<std::string> said_;
};

/// For layers that are far from any monitor.
void warn(const std::string& text);

} // namespace isograd
