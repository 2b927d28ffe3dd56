#include "compiler/worker/culprit.h"

#include "base/text.h"
#include "compiler/worker/definitions.h"
#include "compiler/worker/diagnostics.h"
#include "platform/process.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace isograd {
namespace {

namespace fs = std::filesystem;

struct Suspect {
    fs::path file;
    FunctionDefinition function;
};

using Files = std::map<fs::path, std::vector<Token>>;

void addWithImports(const fs::path& file, Sources& sources, Files& files) {
    if (!sources.isUsers(file) || !sources.exists(file) || !files.emplace(file, tokenize(sources.text(file))).second)
        return;
    for (const std::string& imported : sources.outline(file).imports)
        for (const std::string& name : {imported, replaceAll(imported, "_", "-")})
            addWithImports(sources.locate(file.parent_path(), name), sources, files);
}

/// A function without a derivative needs none of those that it calls, so they must be tried before it.
std::vector<Suspect> calleesFirst(std::vector<Suspect> rest) {
    std::vector<Suspect> ordered;
    while (!rest.empty()) {
        auto next = std::ranges::find_if(rest, [&](const Suspect& caller) {
            return std::ranges::none_of(rest, [&](const Suspect& callee) {
                return callee.function.name != caller.function.name &&
                       mentions(caller.function.body, {callee.function.name});
            });
        });
        next = next == rest.end() ? rest.begin() : next;
        ordered.push_back(*next);
        rest.erase(next);
    }
    return ordered;
}

/// Whether Slang still crashes if these have no derivatives.
bool crashesWithout(std::span<const Suspect> muted, const Files& files, Session& session, const Attempt& attempt) {
    return !succeedsInFork([&] {
        for (const auto& [file, tokens] : files) {
            Insertions insertions;
            for (const Suspect& suspect : muted)
                for (const Token& token : suspect.function.head)
                    if (suspect.file == file && token.text == "Differentiable")
                        insertions[token.text.begin()] = "TreatAs";
            session.sources().replace(file, withInsertions(session.sources().text(file), insertions));
        }
        return !attempt().isCrash;
    });
}

/// The first `case` or `default` that the statements before it can run into.
const Token* fallThroughIn(Tokens body) {
    for (size_t i = 0; i + 1 < body.size(); ++i) {
        if (body[i].text != "switch")
            continue;
        const Tokens cases = inside(body, skip(body, i + 1));
        for (size_t at = 1; at < cases.size(); at = skip(cases, at)) {
            if (!isOneOf(cases[at], {"case", "default"}) || cases[at - 1].text == ":")
                continue;
            size_t last = at - 1;
            while (last > 0 && isOneOf(cases[last], {";", "}"}))
                --last;
            while (last > 0 && !isOneOf(cases[last - 1], {";", "{", "}"}) && !isOneOf(cases[last], {"break", "return"}))
                --last;
            if (!isOneOf(cases[last], {"break", "return", "continue"}) || (last > 0 && cases[last - 1].text == ")"))
                return &cases[at];
        }
    }
    return nullptr;
}

std::string describeSuspect(const Suspect& suspect, Sources& sources) {
    const Tokens body = suspect.function.body;
    const auto find = [&](Texts texts) {
        const auto found = std::ranges::find_if(body, [&](const Token& token) { return isOneOf(token, texts); });
        return found == body.end() ? nullptr : &*found;
    };
    const std::initializer_list<std::pair<const Token*, std::string_view>> causes = {
        {fallThroughIn(body), "The likely cause is a `switch` that falls through; end each case with break or return"},
        {find({"bwd_diff", "fwd_diff"}),
         "The likely cause is a derivative of a derivative; take the inner one by differences"},
        {find({"%"}), "The likely cause is `%` of floats; use fmod"},
        {find({"for", "while"}), "The likely cause is a loop; count from 0, or mark it [ForceUnroll]"},
        {&suspect.function.head.back(), "Split it up to narrow down the cause, or give it a custom derivative"}};
    const auto& [token, cause] = *std::ranges::find_if(causes, [](const auto& each) { return each.first != nullptr; });
    return explain(
        placeOf(*token, suspect.file, sources),
        fmt::format("the Slang compiler crashed on the derivative of '{}'. {}", suspect.function.fullName(), cause),
        sources);
}

} // namespace

std::string findCulprit(Session& session, const CompileJob& job, const Attempt& attempt) {
    session.take(job);
    Files files;
    for (const fs::path& file : job.request.userModules)
        addWithImports(file, session.sources(), files);
    addWithImports(job.request.file, session.sources(), files);

    std::vector<Suspect> suspects;
    for (const auto& [file, tokens] : files)
        for (const FunctionDefinition& function : definitionsIn(tokens).functions)
            if (mentions(function.head, {"Differentiable"}))
                suspects.push_back({file, function});
    suspects = calleesFirst(suspects);

    const auto culprit = std::ranges::partition_point(suspects, [&](const Suspect& last) {
        return crashesWithout({std::as_const(suspects).data(), &last + 1}, files, session, attempt);
    });
    if (culprit == suspects.end())
        return "";
    // A function that is differentiated twice is not itself at fault.
    const auto caller = std::find_if(culprit, suspects.end(), [&](const Suspect& each) {
        return mentions(each.function.body, {"bwd_diff", "fwd_diff"}) &&
               mentions(each.function.body, {culprit->function.name});
    });
    return describeSuspect(caller != suspects.end() ? *caller : *culprit, session.sources());
}

} // namespace isograd
