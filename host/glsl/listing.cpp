#include "glsl/listing.h"

#include "base/text.h"
#include "glsl/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace isograd::glsl {
namespace {

/// Other bytes belong in comments. Outside them they are a byte-order mark, or spaces that came with a paste.
std::string inAscii(std::string code) {
    for (size_t i = 0; i < code.size(); ++i) {
        if (code[i] == '\r' && code[i + 1] != '\n')
            code[i] = '\n';
        else if (static_cast<unsigned char>(code[i]) >= 0x7f || code[i] == '\0')
            code[i] = ' ';
    }
    return code + '\n';
}

} // namespace

Listing::Listing(const ShaderFile& shader, const ShaderPass& pass)
    : file_(shader.file()), common_(shader.find(ShaderPass::Kind::Common)), pass_(&pass),
      code_(common_ != nullptr ? inAscii(common_->code) + '\n' : ""), commonLength_(code_.size()),
      commonLines_(static_cast<int>(std::ranges::count(code_, '\n'))) {
    code_ += inAscii(pass.code);
    for (const Words directive : split(code_).directives) {
        const Word command = directive[std::min<size_t>(1, directive.size() - 1)];
        // WebGL's compilers overlook what follows the end of a directive.
        const size_t kept = command.is({"version", "extension", "line", "pragma"}) ? 0
                            : command.is({"else", "endif"})                        ? 2
                            : command.is({"ifdef", "ifndef", "undef"})             ? 3
                                                                                   : directive.size();
        if (kept >= directive.size())
            continue;
        const std::string_view rest = textOf(directive.subspan(kept));
        const auto start = code_.begin() + (rest.data() - code_.data());
        std::replace_if(
            start, start + std::ssize(rest), [](char c) { return c != '\n'; }, ' ');
    }
}

size_t Listing::offsetInFile(size_t offset) const {
    return offset < commonLength_ ? common_->start + offset : pass_->start + offset - commonLength_;
}

std::string Listing::place(int line) const {
    const bool isCommon = common_ != nullptr && line <= commonLines_;
    const std::string& name = (isCommon ? common_ : pass_)->name;
    return fmt::format("{}:{}{}", fileName(), name.empty() ? "" : " " + name + ":",
                       isCommon ? line : line - commonLines_);
}

std::string Listing::describe(int line, std::string_view message) const {
    std::istringstream lines(code_);
    std::string text;
    for (int i = 0; i < line; ++i)
        std::getline(lines, text);
    return fmt::format("{}: {}\n    {:.160}", place(line), message, trim(text));
}

} // namespace isograd::glsl
