#include "scene/path.h"

#include "base/text.h"
#include "isograd/error.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>

namespace isograd {
namespace {

bool isBare(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
}

[[noreturn]] void failPath(std::string_view path, std::string_view reason) {
    throw InputError(fmt::format("'{}' is not a path such as objects.ball.shape.radius: {}", path, reason));
}

/// Takes one key off the front of `rest`.
std::string takeKey(std::string_view& rest, std::string_view path) {
    rest = trim(rest);
    if (rest.starts_with('"') || rest.starts_with('\'')) {
        const size_t end = skipString(rest, 0);
        const std::string_view quoted = rest.substr(0, end);
        rest = trim(rest.substr(end));
        try {
            return toml::parse("key = " + std::string(quoted))["key"].value_or(std::string());
        } catch (const toml::parse_error&) {
            failPath(path, "a quoted key is malformed");
        }
    }
    const bool isBracketed = rest.starts_with('[');
    const size_t end = std::min(isBracketed ? rest.find(']') : rest.find_first_of(".["), rest.size());
    const std::string_view key = trim(isBracketed ? rest.substr(1, end - 1) : rest.substr(0, end));
    if (key.empty() || (isBracketed && end == rest.size()))
        failPath(path, "a key is missing");
    rest = rest.substr(isBracketed ? end + 1 : end);
    return std::string(key);
}

} // namespace

std::vector<std::string> splitPath(std::string_view path) {
    std::vector<std::string> keys;
    for (std::string_view rest = path;;) {
        keys.push_back(takeKey(rest, path));
        if (keys.size() > kMaxPathKeys)
            throw InputError(fmt::format("a path may have at most {} keys", kMaxPathKeys));
        if (rest.empty())
            return keys;
        if (rest.starts_with('.'))
            rest.remove_prefix(1);
        else if (!rest.starts_with('['))
            failPath(path, "a dot is missing");
    }
}

size_t skipString(std::string_view text, size_t at) {
    const char quote = text[at];
    const std::string_view triple = quote == '"' ? R"(""")" : "'''";
    const bool isMultiline = text.substr(at).starts_with(triple);
    for (at += isMultiline ? 3 : 1; at < text.size(); ++at) {
        if (text[at] == '\\' && quote == '"')
            ++at;
        else if (!isMultiline && (text[at] == quote || text[at] == '\n'))
            return at + 1;
        else if (isMultiline && text.substr(at).starts_with(triple)) // Up to two more quotes belong to the string.
            return std::min({text.find_first_not_of(quote, at), at + 5, text.size()});
    }
    return text.size();
}

std::string quoteString(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\')
            quoted += {'\\', c};
        else if (static_cast<unsigned char>(c) < ' ' || c == '\x7f')
            quoted += fmt::format("\\u{:04X}", static_cast<int>(c));
        else
            quoted += c;
    }
    return quoted + '"';
}

std::string quoteKey(std::string_view key) {
    return !key.empty() && std::ranges::all_of(key, isBare) ? std::string(key) : quoteString(key);
}

std::string joinPath(std::string_view path, std::string_view key) {
    return path.empty() ? quoteKey(key) : std::string(path) + '.' + quoteKey(key);
}

std::string joinPath(const std::vector<std::string>& keys) {
    std::string path;
    for (const std::string& key : keys)
        path = joinPath(path, key);
    return path;
}

std::optional<uint32_t> arrayIndex(std::string_view key) {
    uint32_t index = 0;
    const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), index);
    if (error != std::errc() || end != key.data() + key.size())
        return std::nullopt;
    return index;
}

} // namespace isograd
