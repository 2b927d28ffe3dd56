#include "io/toml_text.h"

#include "base/text.h"
#include "scene/path.h"
#include "scene/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace isograd {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool isQuote(char c) {
    return c == '"' || c == '\'';
}

size_t endOfLine(std::string_view text, size_t at) {
    return std::min(text.find('\n', at), text.size());
}

class Scanner {
public:
    explicit Scanner(std::string_view text) : text_(text), at_(text.starts_with(kByteOrderMark) ? 3 : 0) {}

    std::vector<TomlItem> scan() {
        std::vector<std::string> table;
        while ((at_ = skipBlank(text_, at_)) < text_.size()) {
            if (text_[at_] == '[')
                table = scanHeader();
            else
                scanEntry(TomlItem::Form::Line, table);
        }
        return std::move(items_);
    }

private:
    /// Leaves the scanner at `terminator`.
    std::vector<std::string> scanKeys(char terminator) {
        const size_t begin = at_;
        while (text_[at_] != terminator)
            at_ = isQuote(text_[at_]) ? skipString(text_, at_) : at_ + 1;
        return splitPath(text_.substr(begin, at_ - begin));
    }

    std::vector<std::string> scanHeader() {
        TomlItem item{.form = TomlItem::Form::Header, .begin = at_, .valueBegin = at_};
        const size_t brackets = text_[at_ + 1] == '[' ? 2 : 1;
        at_ += brackets;
        item.headerKeys = scanKeys(']');
        item.end = at_ += brackets;
        for (const std::string& key : item.headerKeys) {
            item.keys.push_back(key);
            if (brackets == 2 && &key == &item.headerKeys.back())
                ++tableArraySizes_[item.keys];
            if (const auto array = tableArraySizes_.find(item.keys); array != tableArraySizes_.end())
                item.keys.push_back(std::to_string(array->second - 1));
        }
        items_.push_back(item);
        return item.keys;
    }

    void scanEntry(TomlItem::Form form, const std::vector<std::string>& outer, size_t elementIndex = 0) {
        TomlItem item{.form = form, .keys = outer, .outerKeys = outer.size(), .begin = at_};
        if (form == TomlItem::Form::Element) {
            item.keys.push_back(std::to_string(elementIndex));
        } else {
            std::ranges::move(scanKeys('='), std::back_inserter(item.keys));
            at_ = skipBlank(text_, at_ + 1);
        }
        item.valueBegin = at_;
        const size_t index = items_.size();
        items_.push_back(item);
        scanValue(item.keys);
        items_[index].end = at_;
    }

    void scanValue(const std::vector<std::string>& keys) {
        const char first = text_[at_];
        if (isQuote(first)) {
            at_ = skipString(text_, at_);
        } else if (first == '[' || first == '{') {
            at_ = skipBlank(text_, at_ + 1);
            for (size_t index = 0; text_[at_] != ']' && text_[at_] != '}'; ++index) {
                scanEntry(first == '[' ? TomlItem::Form::Element : TomlItem::Form::InlineEntry, keys, index);
                at_ = skipBlank(text_, at_);
                if (text_[at_] == ',')
                    at_ = skipBlank(text_, at_ + 1);
            }
            ++at_;
        } else {
            at_ += trim(text_.substr(at_, text_.find_first_of(",]}#\r\n", at_) - at_)).size();
        }
    }

    std::string_view text_;
    size_t at_;
    std::vector<TomlItem> items_;
    std::map<std::vector<std::string>, size_t> tableArraySizes_;
};

} // namespace

std::string tooDeepMessage() {
    return fmt::format("tables and arrays nest too deeply: the limit is {} levels of TOML, and {} of types",
                       kMaxTomlDepth, kMaxNesting);
}

size_t skipBlank(std::string_view text, size_t at) {
    while ((at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos && text[at] == '#')
        at = endOfLine(text, at);
    return std::min(at, text.size());
}

std::optional<Hazard> findHazard(std::string_view text) {
    size_t brackets = 0;
    size_t dots = 0;
    for (size_t at = text.starts_with(kByteOrderMark) ? 3 : 0; at < text.size(); ++at) {
        const char c = text[at];
        if (isQuote(c))
            at = skipString(text, at) - 1;
        else if (c == '#')
            at = endOfLine(text, at) - 1;
        else if (c == '[' || c == '{')
            ++brackets;
        else if ((c == ']' || c == '}') && brackets > 0)
            --brackets;
        else if (c == '.')
            ++dots;
        else if (c == '=' || c == ',' || c == '\n')
            dots = 0;

        if (brackets > kMaxTomlDepth || dots > kMaxTomlDepth)
            return Hazard{static_cast<size_t>(std::ranges::count(text.substr(0, at), '\n')) + 1, tooDeepMessage()};
    }
    return std::nullopt;
}

std::vector<TomlItem> scanToml(std::string_view text) {
    return Scanner(text).scan();
}

} // namespace isograd
