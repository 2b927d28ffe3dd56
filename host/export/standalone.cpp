#include "export/standalone.h"

#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <sstream>

namespace isograd {
namespace {

constexpr std::string_view kProbe = "exportProbe";
constexpr std::string_view kExported = "exported";

bool isWordCharacter(unsigned char c) {
    return std::isalnum(c) != 0 || c == '_';
}

/// Words, and single characters of all else.
std::vector<std::string_view> piecesOf(std::string_view code) {
    std::vector<std::string_view> pieces;
    while (!code.empty()) {
        const auto length = static_cast<size_t>(std::ranges::find_if_not(code, isWordCharacter) - code.begin());
        code.remove_prefix(pieces.emplace_back(code.substr(0, std::max<size_t>(length, 1))).size());
    }
    return pieces;
}

/// How many more brackets are open after the text than before it.
int depthChange(std::string_view text) {
    int change = 0;
    for (const char c : text)
        change += c == '{' || c == '(' ? 1 : c == '}' || c == ')' ? -1 : 0;
    return change;
}

/// "radius_0" and "_S12", but not "float3" or "atan2".
bool isChosenBySlang(std::string_view word) {
    const std::string_view stem = word.substr(0, word.find_last_not_of("0123456789") + 1);
    return stem.size() < word.size() && (stem.ends_with('_') || stem == "_S");
}

/// Whether a line outside all declarations sets something for the whole shader that the functions can do without.
bool isPreamble(std::string_view line) {
    if (line.starts_with("#extension"))
        return line.find("control_flow_attributes") != std::string_view::npos;
    return (line.starts_with('#') && !line.starts_with("#include <")) || line.starts_with("//") ||
           line.ends_with(") uniform;") || line.ends_with(") buffer;") || line.ends_with(") in;");
}

/// The types of each struct's members.
using Structs = std::map<std::string, std::vector<std::string>>;

/// "vec3[4]" for "const vec3  corners_0[4]".
std::string declaredType(std::string_view declaration) {
    const size_t size = std::min(declaration.find('['), declaration.size());
    const std::string_view beforeName = trim(declaration.substr(0, declaration.rfind(' ', size)));
    return std::string(beforeName.substr(beforeName.rfind(' ') + 1)).append(declaration.substr(size));
}

/// Takes one value of this type off the start of `text`.
std::string takeValue(std::string_view& text, const std::string& type, const Structs& structs) {
    text = trim(text);
    if (!text.starts_with('{')) {
        size_t end = 0;
        for (int depth = 0; end < text.size() && (depth > 0 || (text[end] != ',' && text[end] != '}')); ++end)
            depth += depthChange(text.substr(end, 1));
        const std::string_view expression = trim(text.substr(0, end));
        text.remove_prefix(end);
        return std::string(expression);
    }
    std::vector<std::string> values;
    while (text.starts_with('{') || text.starts_with(',')) {
        text.remove_prefix(1);
        std::string inner = type;
        if (const size_t size = type.find('['); size != std::string::npos)
            inner.erase(size, type.find(']') + 1 - size);
        else if (structs.contains(type))
            inner = structs.at(type).at(values.size());
        values.push_back(takeValue(text, inner, structs));
        text = trim(text);
    }
    text.remove_prefix(std::min<size_t>(text.size(), 1));
    return type + '(' + join(values, ", ") + ')';
}

} // namespace

std::string withoutEntryPoint(const std::string& code) {
    std::string kept;
    std::string declaration;
    int depth = 0;
    std::istringstream lines(code);
    for (std::string line; std::getline(lines, line);) {
        const bool isHint = trim(line) == "[[unroll]]" || trim(line) == "[[dont_unroll]]";
        if (isHint || (depth == 0 && isPreamble(line)))
            continue;
        declaration += line + '\n';
        depth += depthChange(line);
        if (depth > 0 || !(line.ends_with(';') || line.ends_with('}') || line.starts_with('#')))
            continue;
        if (declaration.find(kProbe) == std::string::npos)
            kept += declaration;
        declaration.clear();
    }
    return std::string(trim(kept)) + '\n';
}

std::string withPrefix(std::string_view code, const std::string& name) {
    const std::vector<std::string_view> pieces = piecesOf(code);
    std::set<std::string_view> globals;
    int depth = 0;
    for (const std::string_view piece : pieces) {
        depth += depthChange(piece);
        if (depth == 0 && isChosenBySlang(piece))
            globals.insert(piece);
    }
    std::string result;
    for (const std::string_view piece : pieces) {
        if (!globals.contains(piece))
            result += piece;
        else if (piece.starts_with(kExported))
            result.append(name).append(piece.substr(kExported.size(), piece.rfind('_') - kExported.size()));
        else // Two underscores in a row are reserved.
            result.append(name).append(piece.starts_with('_') ? "" : "_").append(piece);
    }
    return result;
}

std::string withConstructors(const std::string& glsl) {
    std::string result;
    Structs structs;
    std::vector<std::string>* members = nullptr;
    std::istringstream lines(glsl);
    for (std::string line; std::getline(lines, line); result += line + '\n') {
        if (line.starts_with("struct ")) {
            members = &structs[line.substr(line.find(' ') + 1)];
        } else if (line == "};") {
            members = nullptr;
        } else if (members != nullptr && line.ends_with(';')) {
            members->push_back(declaredType(std::string_view(line).substr(0, line.size() - 1)));
        } else if (const size_t equals = line.find(" = {"); equals != std::string::npos) {
            const std::string declared = line.substr(0, equals);
            std::string_view rest = std::string_view(line).substr(equals + 3);
            line = declared + " = " + takeValue(rest, declaredType(declared), structs) + ';';
        }
    }
    return result;
}

} // namespace isograd
