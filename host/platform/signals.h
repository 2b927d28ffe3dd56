#pragma once

#include "platform/channel.h"

#include <stop_token>

namespace isograd {

/// From now on, Ctrl-C and SIGTERM only ask the returned token to stop. Ctrl-C again, half a second later or more, ends
/// the process as usual.
std::stop_token catchInterrupts();
/// Lets them end the process again. After a request they stay caught: the program is on its way out, and an echo of the
/// signal must not spoil its exit status.
void releaseInterrupts();

/// Past a limit on file size, a write then fails with an error that can be reported.
void ignoreFileSizeSignal();

/// If this process crashes, its last act is to send the message. The channel must outlive the process's work.
void sendOnCrash(const Channel& channel, std::string message);

} // namespace isograd
