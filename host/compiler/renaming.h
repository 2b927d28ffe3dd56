#pragma once

#include "base/text.h"

namespace isograd {

/// Slang sees this before the name of a user's type or constant, if the library has that name too.
constexpr std::string_view kRenamePrefix = "isograd_users_";

/// Undoes that, in a type's name or in a message.
inline std::string withUsersNames(std::string_view text) {
    return replaceAll(text, kRenamePrefix, "");
}

} // namespace isograd
