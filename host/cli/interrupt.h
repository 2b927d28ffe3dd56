#pragma once

namespace isograd {

/// While one of these lives, the first Ctrl-C or SIGTERM only sets a flag, so that the command can save what it has.
/// A second one ends the program as usual.
class InterruptFlag {
public:
    InterruptFlag();
    InterruptFlag(const InterruptFlag&) = delete;
    InterruptFlag& operator=(const InterruptFlag&) = delete;
    ~InterruptFlag();

    bool isSet() const;
};

} // namespace isograd
