#include "compiler/worker/plain_calls.h"

#include "compiler/renaming.h"
#include "compiler/worker/diagnostics.h"
#include "compiler/worker/records.h"
#include "compiler/worker/watched_stores.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>

namespace isograd {
namespace {

namespace fs = std::filesystem;

struct Module {
    fs::path file;
    std::string_view text;
    std::vector<Token> tokens;
    Definitions definitions;
};

/// What the users' modules declare, by name alone.
class Declared {
public:
    void add(const Module& module) {
        for (const FunctionDefinition& function : module.definitions.functions)
            functions_.emplace(function.name, &function);
        for (const Tokens declaration : declarationsIn(module.tokens))
            addVariablesOrType(declaration);
        given_.merge(namesGivenDerivatives(module.tokens));
    }

    /// Whether the call that starts at token `i` changes floats behind the back of autodiff.
    bool changesFloatsUnseen(Tokens body, size_t i) const {
        const size_t arguments = partsOf(inside(body, i + 1)).size();
        bool changes = isOneOf(body[i], {"modf", "frexp"});
        for (auto [each, end] = functions_.equal_range(body[i].text); each != end; ++each) {
            const FunctionDefinition& function = *each->second;
            if (function.parameters.size() < arguments)
                continue;
            if (function.isDifferentiable() || given_.contains(function.name) || !hasHiddenResults(function, arguments))
                return false;
            changes = true;
        }
        return changes;
    }

    /// Functions that may write to an argument.
    std::set<std::string_view> writers() const {
        std::set<std::string_view> names = {"sincos"};
        for (const auto& [name, function] : functions_)
            if (mentions(function->head, {"out", "inout", "mutating"}))
                names.insert(name);
        return names;
    }

private:
    void addVariablesOrType(Tokens declaration) {
        const Tokens head = declaration.first(findOutside(declaration, {"(", "=", "{", ";"}));
        const size_t name = nameIn(head);
        if (name == head.size() || head.size() == declaration.size() || declaration[head.size()].text == "(")
            return;
        const bool isType = mentions(head, {"struct", "enum", "typedef", "typealias"});
        if (isType && holdsFloats(declaration))
            floatTypes_.insert(head[name].text);
        if (!isType && mentions(head, {"static"}) && !mentions(head, {"const", "no_diff"}) && holdsFloats(head))
            for (const std::string_view variable : namesDeclaredBy(declaration))
                globals_.insert(variable);
    }

    bool holdsFloats(Tokens tokens) const {
        return mentionsFloats(tokens) ||
               std::ranges::any_of(tokens, [&](const Token& token) { return floatTypes_.contains(token.text); });
    }

    bool hasHiddenResults(const FunctionDefinition& function, size_t arguments) const {
        const bool isMethod = !function.scope.type.empty() && !mentions(function.head, {"static"});
        bool takes = isMethod;
        bool gives = mentions(function.head, {"mutating"}) && floatTypes_.contains(function.scope.type);
        for (const Tokens parameter : std::span(function.parameters).first(arguments)) {
            const bool moves = holdsFloats(parameter) && !mentions(parameter, {"no_diff"});
            takes |= moves && (!mentions(parameter, {"out"}) || mentions(parameter, {"in"}));
            gives |= moves && mentions(parameter, {"out", "inout"});
        }
        for (const Assignment& assignment : assignmentsIn(function.body))
            gives |= !assignment.isDeclaration && globals_.contains(assignment.variable);
        return takes && gives;
    }

    std::multimap<std::string_view, const FunctionDefinition*> functions_;
    std::set<std::string_view> given_;
    std::set<std::string_view> floatTypes_;
    std::set<std::string_view> globals_;
};

/// Whether token `i` names a function that is called, and not under `no_diff`.
bool isCallWithDerivative(Tokens body, size_t i) {
    if (!isWord(body[i].text) || i + 1 == body.size() || body[i + 1].text != "(")
        return false;
    while (i > 1 && body[i - 1].text == ".")
        i -= 2;
    return i == 0 || body[i - 1].text != "no_diff";
}

/// The preprocessor keeps no lines, so the call is looked for in the text as it was written.
Place placeOfCall(Sources& sources, const fs::path& module, std::string_view caller, std::string_view callee) {
    std::vector<fs::path> files = {module};
    for (const std::string& name : sources.outline(module).imports)
        files.push_back(sources.locate(module.parent_path(), name));
    for (const fs::path& file : files) {
        const std::vector<Token> tokens = tokenize(sources.isUsers(file) ? sources.text(file) : "");
        for (const FunctionDefinition& function : definitionsIn(tokens).functions)
            for (size_t i = 0; i < function.body.size() && withUsersNames(caller) == function.fullName(); ++i)
                if (function.body[i].text == callee && isCallWithDerivative(function.body, i))
                    return placeOf(function.body[i], file, sources);
    }
    return {module};
}

[[noreturn]] void refuse(Sources& sources, const Module& module, const FunctionDefinition& caller,
                         std::string_view callee) {
    const std::string what = fmt::format("'{}' calls '{}', which has no derivative", caller.fullName(), callee);
    throw InputError(explain(placeOfCall(sources, module.file, caller.fullName(), callee), what, sources) +
                     "\nhint: " + kPlainCallHint);
}

std::set<std::string_view> namesWithoutDerivative(Sources& sources, const std::list<Module>& modules) {
    std::set<std::string_view> names;
    for (const Module& module : modules)
        names.merge(noDiffFieldsIn(module.tokens));
    for (const char* file : {"material.slang", "light.slang", "sdf.slang", "texture.slang", "textures/flat.slang"})
        names.merge(noDiffFieldsIn(tokenize(sources.text(sources.library() / "isograd" / file))));
    return names;
}

/// Has Slang check a copy of the module, in which it cannot overlook what is stored.
void checkStores(Session& session, const Module& module, const WatchedStores& copy) {
    const std::string name = fmt::format("isograd_copy_{}", session->getLoadedModuleCount());
    const fs::path file = module.file.parent_path() / (name + ".slang");
    Owned<ISlangBlob> diagnostics;
    session->loadModuleFromSourceString(name.c_str(), file.c_str(), copy.text.c_str(), diagnostics.out());
    if (const std::optional<PlainCall> call = plainCallIn(bytesOf(diagnostics)))
        if (const auto caller = copy.functionsByLine.upper_bound(call->line); caller != copy.functionsByLine.begin())
            refuse(session.sources(), module, *std::prev(caller)->second, call->callee);
}

} // namespace

void refusePlainCalls(Session& session) {
    std::list<Module> modules;
    Declared declared;
    for (const auto& [file, text] : session.sources().usersModules()) {
        Module& module = modules.emplace_back(Module{file, text, tokenize(text)});
        module.definitions = definitionsIn(module.tokens);
        declared.add(module);
    }
    const StoreRules rules = {declared.writers(), namesWithoutDerivative(session.sources(), modules)};
    for (const Module& module : modules) {
        for (const FunctionDefinition& function : module.definitions.functions)
            for (size_t i = 0; i < function.body.size() && function.isDifferentiatedBySlang(); ++i)
                if (isCallWithDerivative(function.body, i) && declared.changesFloatsUnseen(function.body, i))
                    refuse(session.sources(), module, function, function.body[i].text);
        if (const std::optional<WatchedStores> copy = watchStores(module.text, module.definitions, rules))
            checkStores(session, module, *copy);
    }
}

} // namespace isograd
