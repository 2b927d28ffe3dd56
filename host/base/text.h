#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isograd {

/// The candidate that `name` is most likely a slip for, if any is close.
std::optional<std::string> nearestName(std::string_view name, const std::vector<std::string>& candidates);

/// The end of a message about an unknown name: "; did you mean 'radius'?" if a candidate is close, otherwise
/// "; expected one of: a, b, c", and nothing if there are no candidates.
std::string didYouMean(std::string_view name, const std::vector<std::string>& candidates);

std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);
std::string_view trim(std::string_view text);

/// Lowers ASCII letters and leaves all other bytes alone.
std::string lowercase(std::string_view text);

/// "MyPart" for "my-part". Slang's names are ASCII and start with a letter; one that would not gets the prefix.
std::string typeNameFor(std::string_view words, const std::string& prefix);

/// The shortest text that reads back as this finite number, and that no language takes for an integer.
std::string decimalLiteral(float number);

/// Makes text safe between tags and inside quoted attributes.
std::string escapeHtml(std::string_view text);

std::string base64(std::string_view bytes);

} // namespace isograd
