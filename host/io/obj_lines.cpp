#include "io/obj_lines.h"

#include "base/text.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

/// The words after the first, or -1 if one of them does not begin as a number.
int numbersIn(std::string_view line) {
    const auto isSpace = [](char c) { return c == ' ' || c == '\t'; };
    int count = 0;
    for (std::size_t i = 1; i < line.size(); ++i) {
        if (!isSpace(line[i - 1]) || isSpace(line[i]))
            continue;
        const char next = line[i] == '.' || line[i] == '+' || line[i] == '-' ? '0' : line[i];
        if (next < '0' || next > '9')
            return -1;
        ++count;
    }
    return count;
}

} // namespace

void vetObj(std::string& text) {
    if (text.find('\0') != std::string::npos)
        throw InputError("it is no OBJ file, since it is not text");
    std::string kept;
    kept.reserve(text.size() + 1);
    for (std::size_t start = 0, end = 0, number = 1; start < text.size(); start = end + 1, ++number) {
        for (; (end = std::min(text.find('\n', std::max(start, end)), text.size())) < text.size() && end > start &&
               text[end - 1] == '\\';
             ++number)
            text.replace(end - 1, 2, "  ");
        const std::string_view whole = std::string_view(text).substr(start, end - start);
        const std::string_view line = trim(whole.substr(0, whole.find('#')));
        const std::string_view keyword = line.substr(0, line.find_first_of(" \t"));
        if (keyword != "v" && keyword != "vn" && keyword != "vt" && keyword != "f")
            continue;
        const int count = numbersIn(line);
        const bool isWhole = keyword == "v"    ? count == 3 || count == 4 || count == 6
                             : keyword == "vt" ? count == 2 || count == 3
                             : keyword == "vn" ? count == 3
                                               : count >= 3;
        // Some programs write NaN for the normal of a face with no area, and some a fourth part of a colour.
        if (!isWhole && keyword == "vn")
            kept += "vn 0 0 0";
        else if (keyword == "v" && count == 7)
            kept += trim(line.substr(0, line.find_last_of(" \t")));
        else if (isWhole)
            kept += line;
        else
            throw InputError(fmt::format("line {} is damaged or cut short: '{:.60}'", number, line));
        kept += '\n';
    }
    if (kept.empty())
        throw InputError("it has no vertices");
    text = std::move(kept);
}

} // namespace isograd
