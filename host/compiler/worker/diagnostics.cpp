#include "compiler/worker/diagnostics.h"

#include "base/text.h"
#include "compiler/renaming.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace isograd {
namespace {

constexpr size_t kMaxErrors = 3;
constexpr size_t kMaxNotes = 4;
constexpr size_t kMaxQuotedLength = 200;
constexpr std::string_view kPlainCallCode = "41022";

/// One line of the diagnostics: code, severity, file, line, column, last line, last column and text, between tabs.
struct Entry {
    std::string code;
    std::string severity;
    std::string file;
    int line = 0;
    int column = 0;
    std::string text;
};

struct Diagnostic {
    Entry main;
    std::vector<Entry> notes;
};

std::optional<Entry> parseEntry(const std::string& line) {
    std::istringstream stream(line);
    std::vector<std::string> parts;
    for (std::string part; std::getline(stream, part, '\t');)
        parts.push_back(part);
    if (parts.size() < 8)
        return std::nullopt;
    return Entry{parts[0], parts[1], parts[2], std::atoi(parts[3].c_str()), std::atoi(parts[4].c_str()), parts[7]};
}

/// An error's line is followed by a "span" that says more about the same place, and by notes about other places.
std::vector<Diagnostic> parseErrors(std::string_view diagnostics) {
    std::vector<Diagnostic> errors;
    bool isInError = false;
    std::istringstream lines{std::string(diagnostics)};
    for (std::string line; std::getline(lines, line);) {
        const std::optional<Entry> entry = parseEntry(line);
        if (!entry)
            continue;
        if (entry->severity.ends_with("error") || entry->severity == "warning") {
            const bool isEcho = entry->text.starts_with("import failed") || entry->text == "compilation ceased";
            isInError = entry->severity != "warning" && !isEcho;
            if (isInError)
                errors.push_back({*entry});
        } else if (isInError && entry->severity == "span") {
            errors.back().main.text = entry->text;
        } else if (isInError) {
            errors.back().notes.push_back(*entry);
        }
    }
    return errors;
}

/// Slang places an unexpected end of the file on a line that the file does not have.
void moveOntoText(Entry& entry, Sources& sources) {
    if (entry.text.find("end of file") == std::string::npos)
        return;
    while (entry.line > 1 && trim(sources.line(entry.file, entry.line)).empty()) {
        --entry.line;
        entry.column = static_cast<int>(sources.line(entry.file, entry.line).size()) + 1;
    }
}

std::string describe(const Entry& entry, std::string_view label) {
    const std::string place = entry.line > 0 ? fmt::format("{}:{}: ", entry.file, entry.line) : "";
    return fmt::format("{}{}{}", place, label, entry.text);
}

/// The line of source, and a mark under the column.
std::string quote(const Entry& entry, Sources& sources) {
    const std::string line = replaceAll(sources.line(entry.file, entry.line), "\t", " ");
    const std::string_view code = trim(line);
    if (code.empty() || code.size() > kMaxQuotedLength)
        return "";
    const int indent = static_cast<int>(code.data() - line.data());
    const int column = std::clamp(entry.column - 1 - indent, 0, static_cast<int>(code.size()));
    return fmt::format("\n    {}\n    {}^", code, std::string(column, ' '));
}

std::string hintFor(const Diagnostic& error) {
    if (error.main.text.find("does not match interface requirement") != std::string::npos)
        return "\nhint: a method that the interface marks [Differentiable] needs [Differentiable] here too, and the "
               "same types";
    if (error.main.code.ends_with(kPlainCallCode))
        return fmt::format("\nhint: {}", kPlainCallHint);
    if (error.main.file == "diff.meta.slang" && error.main.text.starts_with("loop does not terminate"))
        return "\nhint: an array with derivatives must have fewer than 4096 elements";
    return "";
}

/// A macro, an unrolled loop or generated code repeats one mistake.
std::vector<Diagnostic> withoutRepeats(const std::vector<Diagnostic>& errors, Sources& sources) {
    std::vector<Diagnostic> distinct;
    std::set<std::tuple<std::string, int, std::string>> seen;
    for (const Diagnostic& error : errors)
        if (seen.emplace(error.main.file, sources.isUsers(error.main.file) ? error.main.line : 0, error.main.text)
                .second)
            distinct.push_back(error);
    return distinct;
}

} // namespace

bool isInternalError(std::string_view diagnostics) {
    return diagnostics.find("E99999") != std::string_view::npos ||
           diagnostics.find("E99997") != std::string_view::npos || diagnostics.find("E99998") != std::string_view::npos;
}

Place placeOf(const Token& token, const std::filesystem::path& file, Sources& sources) {
    const std::string_view before(sources.text(file).begin(), token.text.begin());
    return {file, token.line, static_cast<int>(before.size() - before.rfind('\n'))};
}

std::string explain(const Place& place, const std::string& message, Sources& sources) {
    const Entry entry = {.file = place.file, .line = place.line, .column = place.column, .text = message};
    return withUsersNames(place.line > 0 ? describe(entry, "") + quote(entry, sources) : entry.file + ": " + message);
}

std::optional<PlainCall> plainCallIn(std::string_view diagnostics) {
    for (const Diagnostic& error : parseErrors(diagnostics)) {
        const std::string& text = error.main.text;
        const size_t open = text.find_first_of("'`");
        if (!error.main.code.ends_with(kPlainCallCode) || open == std::string::npos)
            continue;
        const std::string name = text.substr(open + 1, text.find_first_of("'`", open + 1) - open - 1);
        return PlainCall{error.main.line, name.substr(name.rfind('.') + 1)};
    }
    return std::nullopt;
}

std::string explainErrors(std::string_view diagnostics, Sources& sources) {
    std::vector<Diagnostic> errors = withoutRepeats(parseErrors(diagnostics), sources);
    if (errors.empty())
        return fmt::format("{}: {}", kUnplacedFailure, trim(diagnostics));
    std::stable_partition(errors.begin(), errors.end(), [&](const Diagnostic& error) {
        return error.main.line > 0 && sources.isUsers(error.main.file);
    });

    std::vector<std::string> parts;
    for (size_t i = 0; i < std::min(errors.size(), kMaxErrors); ++i) {
        moveOntoText(errors[i].main, sources);
        std::string part = describe(errors[i].main, "") + quote(errors[i].main, sources);
        for (size_t j = 0; j < std::min(errors[i].notes.size(), kMaxNotes); ++j)
            part += "\n" + describe(errors[i].notes[j], "note: ");
        parts.push_back(part + hintFor(errors[i]));
    }
    if (errors.size() > kMaxErrors)
        parts.push_back(fmt::format("and {} more", errors.size() - kMaxErrors));
    return withUsersNames(join(parts, "\n"));
}

} // namespace isograd
