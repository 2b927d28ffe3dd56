#pragma once

namespace isograd {

/// While one of these lives, Ctrl-C and SIGTERM only set a flag, so that the command can save what it has. Ctrl-C
/// again, half a second later or more, ends the program as usual.
class InterruptFlag {
public:
    InterruptFlag();
    InterruptFlag(const InterruptFlag&) = delete;
    InterruptFlag& operator=(const InterruptFlag&) = delete;
    ~InterruptFlag();

    bool isSet() const;
};

} // namespace isograd
