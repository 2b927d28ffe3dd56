#include "io/toml_editing.h"

#include "base/text.h"
#include "io/toml_text.h"
#include "isograd/error.h"
#include "scene/path.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace isograd {
namespace {

using Keys = std::span<const std::string>;
using Form = TomlItem::Form;

size_t sharedKeys(Keys a, Keys b) {
    return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

bool isUnder(const TomlItem& item, Keys keys) {
    return sharedKeys(item.keys, keys) == keys.size();
}

std::string dotted(Keys keys) {
    return joinPath(std::vector(keys.begin(), keys.end()));
}

/// A value without the comment or spaces around it, and the `key = value` lines that it has if it is a table.
struct NewValue {
    std::string text;
    std::optional<std::vector<std::string>> entries;

    explicit NewValue(std::string_view value) {
        const std::string line = "v = " + std::string(value);
        const std::vector<TomlItem> items = scanToml(line);
        text = line.substr(items[0].valueBegin, items[0].end - items[0].valueBegin);
        if (!text.starts_with('{'))
            return;
        entries.emplace();
        for (const TomlItem& item : items)
            if (item.form == Form::InlineEntry && item.outerKeys == 1)
                entries->push_back(line.substr(item.begin, item.end - item.begin));
    }
};

/// Makes one edit. Its items are those of the text before the edit.
class Editor {
public:
    explicit Editor(std::string text)
        : text_(std::move(text)), items_(scanToml(text_)), start_(text_.starts_with("\xEF\xBB\xBF") ? 3 : 0),
          newline_(text_.find("\r\n") != std::string::npos ? "\r\n" : "\n") {}

    std::string set(Keys keys, const NewValue& value, bool prefersHeader) && {
        const TomlItem* exact = findItem(keys);
        size_t existing = 0;
        for (const TomlItem& item : items_)
            existing = std::max(existing, sharedKeys(item.keys, keys));

        if (exact != nullptr && exact->form != Form::Header) {
            text_.replace(exact->valueBegin, exact->end - exact->valueBegin, value.text);
        } else if (exact != nullptr && value.entries) {
            // The header stays, and with it the table's place among its like.
            const auto index = static_cast<size_t>(exact - items_.data());
            eraseUnder(keys, exact);
            Editor rest(std::move(text_));
            const auto header = std::ranges::find(rest.items_, items_[index].keys, &TomlItem::keys);
            rest.insertLines(rest.lineEnd(header->end), *value.entries);
            return std::move(rest.text_);
        } else if (existing == keys.size()) {
            if (exact != nullptr && exact->headerKeys.back() != keys.back())
                throw InputError(fmt::format("{} is one of an array of tables, so it must be a table", dotted(keys)));
            eraseUnder(keys, nullptr);
            return Editor(std::move(text_)).set(keys, value, prefersHeader);
        } else {
            add(keys, existing, value, prefersHeader);
        }
        return std::move(text_);
    }

    std::string remove(Keys keys) && {
        eraseUnder(keys, nullptr);
        return std::move(text_);
    }

private:
    const TomlItem* findItem(Keys keys) const {
        const auto found =
            std::ranges::find_if(items_, [&](const TomlItem& item) { return std::ranges::equal(item.keys, keys); });
        return found == items_.end() ? nullptr : &*found;
    }

    template <typename Predicate>
    const TomlItem* lastItem(const Predicate& predicate) const {
        const auto found = std::find_if(items_.rbegin(), items_.rend(), predicate);
        return found == items_.rend() ? nullptr : &*found;
    }

    size_t lineStart(size_t at) const {
        const size_t before = at == 0 ? std::string::npos : text_.rfind('\n', at - 1);
        return before == std::string::npos ? start_ : before + 1;
    }

    /// Past the line's end.
    size_t lineEnd(size_t at) const { return std::min(text_.find('\n', at), text_.size() - 1) + 1; }

    bool isBlank(size_t begin, size_t end) const { return text_.find_first_not_of(" \t\r\n", begin) >= end; }

    void insertLines(size_t at, const std::vector<std::string>& lines) {
        if (lines.empty())
            return;
        const bool lacksLineEnd = at > start_ && text_[at - 1] != '\n';
        text_.insert(at, lacksLineEnd ? newline_ + join(lines, newline_) : join(lines, newline_) + newline_);
    }

    void insertAfter(const TomlItem& item, const std::string& entry) {
        const size_t begin = lineStart(item.begin);
        const std::string indent = text_.substr(begin, item.begin - begin);
        if (item.form == Form::Header || item.form == Form::Line) {
            insertLines(lineEnd(item.end), {indent + entry});
            return;
        }
        // In an array with an element on each line, a comment stays with its own.
        const size_t next = text_.find_first_not_of(" \t", item.end);
        const bool hasComma = text_[next] == ',';
        if (isBlank(begin, item.begin) && skipBlank(text_, hasComma ? next + 1 : next) >= lineEnd(item.end) &&
            (hasComma || text_[skipBlank(text_, next)] != ',')) {
            insertLines(lineEnd(item.end), {indent + entry + (hasComma ? "," : "")});
            text_.insert(item.end, hasComma ? "" : ",");
        } else {
            text_.insert(item.end, ", " + entry);
        }
    }

    /// The first `existing` keys name a table or an array, and the next one is new in it.
    void add(Keys keys, size_t existing, const NewValue& value, bool prefersHeader) {
        const Keys parent = keys.first(existing);
        const Keys rest = keys.subspan(existing);
        const TomlItem* owner = findItem(parent);
        const auto entryFrom = [&](size_t outer) { return dotted(keys.subspan(outer)) + " = " + value.text; };
        const TomlItem* sibling = lastItem([&](const TomlItem& item) {
            return item.form != Form::Header && item.outerKeys <= existing && item.keys.size() > existing &&
                   isUnder(item, parent);
        });

        if (owner != nullptr && owner->form != Form::Header) {
            const bool isArray = text_[owner->valueBegin] == '[';
            std::string entry = entryFrom(existing);
            if (isArray)
                entry = rest.size() == 1 ? value.text : "{ " + entryFrom(existing + 1) + " }";
            if (sibling != nullptr)
                insertAfter(*sibling, entry);
            else if (isArray)
                text_.insert(owner->valueBegin + 1, entry);
            else
                text_.replace(owner->valueBegin, owner->end - owner->valueBegin, "{ " + entry + " }");
            return;
        }
        const bool isDotted = sibling != nullptr && sibling->outerKeys < existing;
        const bool wantsHeader = existing == 0 ? rest.size() > 1 || value.entries : prefersHeader && value.entries;
        if (sibling != nullptr && (isDotted || !wantsHeader))
            insertAfter(*sibling, entryFrom(sibling->outerKeys));
        else if (owner != nullptr && !wantsHeader)
            insertAfter(*owner, entryFrom(existing));
        else if (existing == 0 && !wantsHeader)
            insertLines(start_, {entryFrom(0)});
        else
            addSection(keys, existing, value);
    }

    /// The keys as a header spells them, and whether they end in an index, which takes double brackets.
    std::pair<std::vector<std::string>, bool> headerFor(Keys keys) const {
        std::vector<std::string> spelled;
        bool isIndex = false;
        for (size_t i = 0; i < keys.size(); ++i) {
            // An array of tables has a header with one index more than those on the way to it.
            isIndex = std::ranges::any_of(items_, [&](const TomlItem& item) {
                return item.form == Form::Header && item.keys.size() == i + 1 && isUnder(item, keys.first(i)) &&
                       item.headerKeys == spelled;
            });
            if (!isIndex)
                spelled.push_back(keys[i]);
        }
        return {spelled, isIndex};
    }

    void addSection(Keys keys, size_t existing, const NewValue& value) {
        // A new element of an array of tables needs its header, whatever is put in it.
        const bool isElement = headerFor(keys.first(existing + 1)).second;
        size_t inHeader = value.entries ? keys.size() : keys.size() - 1;
        if (isElement)
            inHeader = existing + 1;
        if (inHeader == keys.size() && !value.entries)
            throw InputError(fmt::format("{} is one of an array of tables, so it must be a table", dotted(keys)));
        const std::string name = joinPath(headerFor(keys.first(inHeader)).first);
        std::vector<std::string> lines = {isElement ? "[[" + name + "]]" : "[" + name + "]"};
        if (inHeader == keys.size())
            lines.insert(lines.end(), value.entries->begin(), value.entries->end());
        else
            lines.push_back(dotted(keys.subspan(inHeader)) + " = " + value.text);

        const TomlItem* last = lastItem([&](const TomlItem& item) {
            return (item.form == Form::Header || item.form == Form::Line) && isUnder(item, keys.first(existing));
        });
        const size_t at = existing == 0 ? text_.size() : lineEnd(last->end);
        if (at > start_)
            lines.insert(lines.begin(), "");
        insertLines(at, lines);
    }

    /// From the last to the first, so that the offsets of those still to come hold.
    void eraseUnder(Keys keys, const TomlItem* kept) {
        for (size_t i = items_.size(); i-- > 0;) {
            const TomlItem& item = items_[i];
            if (&item == kept || !isUnder(item, keys))
                continue;
            if (item.form == Form::Header || item.form == Form::Line)
                eraseLines(item);
            else if (item.outerKeys < keys.size())
                eraseInline(item);
        }
    }

    void eraseLines(const TomlItem& item) {
        size_t begin = lineStart(item.begin);
        text_.erase(begin, lineEnd(item.end) - begin);
        // A table takes with it the blank line that set it apart.
        const size_t above = begin > start_ ? lineStart(begin - 1) : begin;
        if (item.form == Form::Header && above < begin && isBlank(above, begin) &&
            (begin == text_.size() || isBlank(begin, lineEnd(begin))))
            text_.erase(above, begin - above);
    }

    void eraseInline(const TomlItem& item) {
        const size_t next = skipBlank(text_, item.end);
        if (text_[next] == ',') {
            const size_t end = text_.find_first_not_of(" \t", next + 1);
            const bool ownsLine = isBlank(lineStart(item.begin), item.begin) && skipBlank(text_, end) >= lineEnd(next);
            const size_t begin = ownsLine ? lineStart(item.begin) : item.begin;
            text_.erase(begin, (ownsLine ? lineEnd(next) : end) - begin);
            return;
        }
        // The last of its list takes the comma before it, which TOML forbids only in a table.
        size_t begin = text_.find_last_not_of(" \t", item.begin - 1);
        if (text_[begin] != ',')
            ++begin;
        text_.erase(begin, item.end - begin);
    }

    std::string text_;
    std::vector<TomlItem> items_;
    /// Past a byte-order mark.
    size_t start_;
    std::string newline_;
};

} // namespace

std::string setInToml(std::string text, const std::vector<std::string>& keys, std::string_view value,
                      bool prefersHeader) {
    return Editor(std::move(text)).set(keys, NewValue(value), prefersHeader);
}

std::string removeFromToml(std::string text, const std::vector<std::string>& keys) {
    return Editor(std::move(text)).remove(keys);
}

} // namespace isograd
