#include "glsl/dialect.h"

#include "compiler/shader_file.h"
#include "glsl/prelude.h"
#include "glsl/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace isograd::glsl {
namespace {

/// Ours for WebGL's own, and others for names that only desktop GLSL reserves.
const std::map<std::string_view, std::string_view> kRenamed = {{"sampler2D", kChannelType},
                                                               {"sampler3D", kChannelType},
                                                               {"samplerCube", kChannelType},
                                                               {"texture2D", "texture"},
                                                               {"textureCube", "texture"},
                                                               {"texture2DLodEXT", "textureLod"},
                                                               {"texture2DLod", "textureLod"},
                                                               {"gl_FragCoord", "isograd_fragCoord"},
                                                               {"gl_FragColor", kColor},
                                                               {"shadertoy_out_color", kColor},
                                                               {"discard", "isograd_isDiscarded = true"},
                                                               {"modf", "isograd_modf"},
                                                               {"main", "isograd_main"},
                                                               {"buffer", "isograd_buffer"},
                                                               {"shared", "isograd_shared"},
                                                               {"sample", "isograd_sample"},
                                                               {"patch", "isograd_patch"},
                                                               {"precise", "isograd_precise"}};

bool isPlainType(const Word& word) {
    const std::string_view stem = word.text.substr(0, word.text.find_first_of("234"));
    const bool hasSize =
        stem.size() + 1 == word.text.size() || (stem == "mat" && word.text.size() == 6 && word.text[4] == 'x');
    return word.is({"float", "int", "uint", "bool"}) ||
           (hasSize && Word{stem}.is({"vec", "ivec", "uvec", "bvec", "mat"}));
}

/// One name of a declaration, up to its comma.
struct Declarator {
    const Word& name;
    bool isArray;
    bool isSet;
};

class Rewriter {
public:
    Rewriter(std::string_view code, std::span<const Constant> constants) : code_(code), words_(split(code).words) {
        for (const Constant& constant : constants) {
            varying_.insert(constant.standIn);
            standIns_ += fmt::format("{} {} = {};\n", constant.type, constant.standIn, constant.value);
        }
    }

    DesktopCode run() {
        for (size_t i = 0; i < words_.size();) {
            const size_t end = findOutside(words_, i, {";", "{"});
            const bool isFunction =
                end < words_.size() && words_[end].text == "{" && end > i && words_[end - 1].text == ")";
            const size_t next = after(words_, isFunction ? end : findOutside(words_, i, {";"}));
            const Words item = Words(words_).subspan(i, next - i);
            noteStructs(item);
            if (isFunction)
                rewriteFunction(item);
            else
                rewriteGlobal(item);
            i = next;
        }
        std::set<std::string_view> names = {"isograd_fragCoord", kColor, kUnsetMark};
        for (const Word& word : words_) {
            const auto renamed = kRenamed.find(word.text);
            names.insert(renamed != kRenamed.end() ? renamed->second : word.text);
            if (renamed != kRenamed.end())
                replacements_.try_emplace(&word, renamed->second);
            // glslang takes a member of this name for an array's method.
            else if (word.text == "length" && &word != &words_.back() && (&word + 1)->text != "(")
                replacements_.try_emplace(&word, "isograd_length");
        }
        for (const auto& [word, text] : replacements_)
            edits_.push_back({offsetOf(*word), word->text.size(), text});
        result_.prelude = preludeFor(names, result_.inputs) + standIns_;
        result_.body = edited(code_, edits_);
        result_.epilogue = epilogue();
        return result_;
    }

private:
    size_t offsetOf(const Word& word) const { return static_cast<size_t>(word.text.data() - code_.data()); }
    void append(const Word& word, std::string text) {
        edits_.push_back({offsetOf(word) + word.text.size(), 0, std::move(text)});
    }

    void erase(Words words) {
        for (const Word& word : words)
            replacements_[&word] = "";
    }

    void noteStructs(Words item) {
        for (size_t i = 0; i + 1 < item.size(); ++i)
            if (item[i].text == "struct")
                structs_.insert(item[i + 1].text);
    }

    /// Those after the type at `index`. It is left at the semicolon.
    static std::vector<Declarator> declarators(Words words, size_t& index) {
        const bool areArrays = ++index < words.size() && words[index].text == "[";
        index = areArrays ? after(words, index) : index;
        std::vector<Declarator> found;
        for (; index + 1 < words.size() && words[index].isName() && words[index + 1].is({",", ";", "=", "["});
             ++index) {
            const Word& name = words[index];
            const bool isArray = areArrays || words[index + 1].text == "[";
            const size_t end = findOutside(words, index, {",", ";"});
            found.push_back({name, isArray, findOutside(words.first(end), index, {"="}) < end});
            index = end;
            if (end == words.size() || words[end].text == ";")
                break;
        }
        return found;
    }

    void rewriteGlobal(Words item) {
        size_t type = 0;
        while (type + 1 < item.size() && item[type].is({"layout", "(", "uniform", "in", "out", "varying", "const",
                                                        "highp", "mediump", "lowp", "precision"}))
            type = after(item, type);
        const Words qualifiers = item.first(type);
        const auto has = [&](std::string_view word) { return std::ranges::count(qualifiers, word, &Word::text) > 0; };
        size_t end = type;
        const std::vector<Declarator> names = declarators(item, end);
        const bool areGiven =
            has("uniform") && !names.empty() &&
            std::ranges::all_of(names, [](const Declarator& each) { return isShadertoysInput(each.name.text); });
        if (has("precision") || areGiven) {
            erase(item);
            return;
        }
        const bool varies = std::ranges::any_of(item, [&](const Word& word) { return varying_.contains(word.text); });
        if (!has("const") || varies)
            erase(qualifiers);
        for (const Declarator& each : names) {
            if (varies)
                varying_.emplace(each.name.text);
            if (has("uniform"))
                result_.inputs.push_back(inputNamed(each.name.text));
            if (has("out") && item[type].text == "vec4")
                ending_ = fmt::format("{} = {};", kColor, each.name.text);
            if ((has("in") || has("varying")) && item[type].text == "vec2")
                opening_ += fmt::format("{} = isograd_fragCoord.xy / iResolution.xy;", each.name.text);
        }
    }

    /// WebGL zeroes a variable each time that its declaration is reached, and SPIR-V does not say where that is.
    void rewriteFunction(Words function) {
        functions_.insert(function[std::max<size_t>(findOutside(function, 0, {"("}), 1) - 1].text);
        for (size_t i = findOutside(function, 0, {"{"}); i < function.size(); ++i) {
            const Word& type = function[i];
            if (type.text == "struct")
                i = after(function, findOutside(function, i, {"{"})) - 1;
            if (!isPlainType(type) && !structs_.contains(type.text))
                continue;
            size_t end = i;
            for (const Declarator& each : declarators(function, end)) {
                if (!each.isSet && !each.isArray && isPlainType(type))
                    append(each.name, fmt::format(" = {}(0)", type.text));
                else if (!each.isSet && end < function.size() && function[i - 1].is({";", "{", "}"}))
                    append(function[end], fmt::format(" {0}(); {1} = {1};", kUnsetMark, nameOf(each.name)));
            }
        }
    }

    static std::string_view nameOf(const Word& word) {
        return kRenamed.contains(word.text) ? kRenamed.at(word.text) : word.text;
    }

    std::string epilogue() {
        result_.paints = functions_.contains("main") || functions_.contains("mainImage");
        const char* call =
            functions_.contains("main") ? "isograd_main();" : "mainImage(isograd_color, isograd_fragCoord.xy);";
        return fmt::format("\nvoid main() {{ {} {} {} if (isograd_isDiscarded) isograd_color = vec4(0); }}\n", opening_,
                           result_.paints ? call : "", ending_);
    }

    std::string_view code_;
    std::vector<Word> words_;
    /// What is no constant to glslang: parameters, what is made from them, and functions that it cannot work out.
    std::set<std::string, std::less<>> varying_ = {
        "inverse",         "determinant",    "transpose",       "matrixCompMult", "intBitsToFloat",
        "uintBitsToFloat", "floatBitsToInt", "floatBitsToUint", "packHalf2x16",   "unpackHalf2x16"};
    std::set<std::string_view> structs_;
    std::set<std::string_view> functions_;
    std::map<const Word*, std::string> replacements_;
    std::vector<TextEdit> edits_;
    std::string standIns_;
    /// Of `main`.
    std::string opening_;
    std::string ending_;
    DesktopCode result_;
};

} // namespace

DesktopCode toDesktop(std::string_view code, std::span<const Constant> constants) {
    return Rewriter(code, constants).run();
}

} // namespace isograd::glsl
