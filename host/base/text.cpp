#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <numeric>

namespace isograd {
namespace {

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<size_t> older(b.size() + 1);
    std::vector<size_t> previous(b.size() + 1);
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

std::optional<std::string> nearestName(std::string_view name, const std::vector<std::string>& candidates) {
    const std::string wanted = lowercase(name);
    std::optional<std::string> nearest;
    size_t limit = std::max<size_t>(1, (name.size() + 1) / 3) + 1; // About one slip in three letters.
    for (const std::string& candidate : candidates) {
        if (name.size() >= candidate.size() + limit)
            continue;
        const size_t distance = editDistance(wanted, lowercase(candidate));
        if (distance < limit && distance < std::max(name.size(), candidate.size())) {
            limit = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string didYouMean(std::string_view name, const std::vector<std::string>& candidates) {
    if (const auto nearest = nearestName(name, candidates))
        return "; did you mean '" + *nearest + "'?";
    constexpr size_t kLongestList = 24;
    if (candidates.size() > kLongestList)
        return "; expected one of: " + join({candidates.begin(), candidates.begin() + kLongestList}, ", ") + " and " +
               std::to_string(candidates.size() - kLongestList) + " more";
    return candidates.empty() ? "" : "; expected one of: " + join(candidates, ", ");
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (size_t i = 0; i < parts.size(); ++i)
        text.append(i == 0 ? "" : separator).append(parts[i]);
    return text;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (size_t at = text.find(from); at != std::string_view::npos && !from.empty(); at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    const size_t first = text.find_first_not_of(kSpace);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lowercase(std::string_view text) {
    std::string result(text);
    for (char& c : result)
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    return result;
}

std::string typeNameFor(std::string_view words, const std::string& prefix) {
    std::string type;
    bool startsWord = true;
    for (const unsigned char c : words) {
        if (std::isalnum(c) != 0)
            type += static_cast<char>(startsWord ? std::toupper(c) : c);
        startsWord = c < 128 && std::isalnum(c) == 0;
    }
    return type.empty() || std::isdigit(static_cast<unsigned char>(type[0])) != 0 ? prefix + type : type;
}

std::string decimalLiteral(float number) {
    const std::string text = fmt::format("{}", number);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string escapeHtml(std::string_view text) {
    std::string result = replaceAll(text, "&", "&amp;");
    for (const auto& [from, to] : {std::pair{"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}})
        result = replaceAll(result, from, to);
    return result;
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (size_t i = 0; i < bytes.size(); i += 3) {
        const size_t count = std::min<size_t>(3, bytes.size() - i);
        uint32_t group = 0;
        for (size_t j = 0; j < count; ++j)
            group |= uint32_t{static_cast<uint8_t>(bytes[i + j])} << (16 - 8 * j);
        for (size_t j = 0; j < 4; ++j)
            text += j <= count ? kDigits[(group >> (18 - 6 * j)) & 63] : '=';
    }
    return text;
}

} // namespace isograd
