#pragma once

#include "compiler/tokens.h"
#include "compiler/worker/sources.h"

namespace isograd {

/// Turns Slang's machine-readable diagnostics into one message that starts with "file:line:". It quotes the source,
/// puts errors in the user's files first, and leaves out warnings.
std::string explainErrors(std::string_view diagnostics, Sources& sources);

/// Whether Slang says that the fault is its own.
bool isInternalError(std::string_view diagnostics);

/// Line and column are 0 if they are not known.
struct Place {
    std::filesystem::path file;
    int line = 0;
    int column = 0;
};

/// For a token of `sources.text(file)`.
Place placeOf(const Token& token, const std::filesystem::path& file, Sources& sources);

/// A message of isograd's own, in the same form.
std::string explain(const Place& place, const std::string& message, Sources& sources);

/// A call that Slang refuses because the function has no derivative.
struct PlainCall {
    int line = 0;
    std::string callee;
};

std::optional<PlainCall> plainCallIn(std::string_view diagnostics);

constexpr const char* kPlainCallHint =
    "mark that function [Differentiable]; or, if its result needs no derivative, write no_diff before the call";

} // namespace isograd
