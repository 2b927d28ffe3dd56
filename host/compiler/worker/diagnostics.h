#pragma once

#include "compiler/worker/sources.h"

namespace isograd {

/// Turns Slang's machine-readable diagnostics into one message that starts with "file:line:". It quotes the source,
/// puts errors in the user's files first, and leaves out warnings.
std::string explainErrors(std::string_view diagnostics, Sources& sources);

} // namespace isograd
