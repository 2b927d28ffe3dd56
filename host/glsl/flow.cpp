#include "glsl/flow.h"

#include "glsl/dialect.h"

#include <algorithm>

namespace isograd::glsl {

bool isSupport(const Module& module, Id function) {
    return module.nameOf(function).starts_with(kSupportPrefix);
}

const std::set<Id>& globalsWrittenBy(const Module& module, Id function, std::map<Id, std::set<Id>>& known) {
    const auto [entry, isNew] = known.try_emplace(function);
    std::set<Id>& written = entry->second;
    if (!isNew)
        return written;
    forEachStatement(module.functions.at(function).body, [&](const Statement& each) {
        if (each.kind == Statement::Kind::Store && module.values.at(each.operands[0]).kind == SsaValue::Kind::Global)
            written.insert(each.operands[0]);
        if (each.kind == Statement::Kind::Call)
            std::ranges::copy(globalsWrittenBy(module, each.function, known), std::inserter(written, written.end()));
    });
    return written;
}

void DataFlow::addLocal(const Statement& statement) {
    std::vector<Id> made = {statement.kind == Statement::Kind::Store ? statement.operands[0] : statement.result};
    for (size_t i = 0; statement.kind == Statement::Kind::Call && i < statement.operands.size(); ++i)
        if (module_.functions.at(statement.function).parameters[i].isOutput)
            made.push_back(statement.operands[i]);
    for (const Id value : made)
        for (const Id operand : statement.operands)
            sources_.emplace(value, operand);
}

void DataFlow::addLinked(const Statement& statement, Id owner) {
    if (statement.kind == Statement::Kind::Return && !statement.operands.empty())
        sources_.emplace(owner, statement.operands[0]);
    if (statement.kind != Statement::Kind::Call || isSupport(module_, statement.function)) {
        addLocal(statement);
        return;
    }
    sources_.emplace(statement.result, statement.function);
    for (size_t i = 0; const Parameter& parameter : module_.functions.at(statement.function).parameters) {
        sources_.emplace(parameter.value, statement.operands[i]);
        if (parameter.isOutput)
            sources_.emplace(statement.operands[i], parameter.value);
        ++i;
    }
}

std::set<Id> DataFlow::sourcesOf(Id value) const {
    std::set<Id> found = {value};
    for (std::vector<Id> open = {value}; !open.empty();) {
        auto [each, end] = sources_.equal_range(open.back());
        open.pop_back();
        for (; each != end; ++each)
            if (found.insert(each->second).second)
                open.push_back(each->second);
    }
    return found;
}

ProgramSlice::ProgramSlice(const Module& module, Id entry) : module_(module), needed_{entry}, called_{entry} {
    for (size_t before = 0; before < needed_.size() + statements_.size();) {
        before = needed_.size() + statements_.size();
        for (const Id function : std::vector(called_.rbegin(), called_.rend()))
            mark(module_.functions.at(function).body, {function});
    }
    gatherGlobals(entry);
}

bool ProgramSlice::mark(const Block& block, const Enclosing& enclosing) {
    bool hasNeeded = false;
    for (size_t i = block.size(); i-- > 0;) {
        const Statement& statement = block[i];
        if (!isNeeded(statement, enclosing))
            continue;
        hasNeeded = true;
        statements_.insert(&statement);
        const bool isLinked = statement.kind == Statement::Kind::Call && !isSupport(module_, statement.function);
        if (!isLinked && (statement.kind != Statement::Kind::Return || needsResultOf(enclosing.function)))
            needed_.insert(statement.operands.begin(), statement.operands.end());
    }
    return hasNeeded;
}

bool ProgramSlice::isNeeded(const Statement& statement, const Enclosing& enclosing) {
    using Kind = Statement::Kind;
    switch (statement.kind) {
    case Kind::Compute:
    case Kind::Load:
        return needs(statement.result);
    case Kind::Store:
        return needs(statement.operands[0]);
    case Kind::Call:
        return isSupport(module_, statement.function) ? needs(statement.result) : isCallNeeded(statement);
    case Kind::Break:
        return needs(enclosing.breakable);
    case Kind::Continue:
        return needs(enclosing.loop);
    case Kind::Return:
        return true;
    default:
        break;
    }
    const Enclosing inner = {enclosing.function, statement.result != 0 ? statement.result : enclosing.breakable,
                             statement.kind == Kind::Loop ? statement.result : enclosing.loop};
    bool hasNeeded = false;
    for (const Block& block : statement.blocks)
        hasNeeded |= mark(block, inner);
    if (hasNeeded)
        needed_.insert(statement.result);
    return hasNeeded;
}

bool ProgramSlice::isCallNeeded(const Statement& call) {
    const std::vector<Parameter>& parameters = module_.functions.at(call.function).parameters;
    bool isWanted = needs(call.result);
    if (isWanted)
        needed_.insert(call.function);
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i].isOutput && needs(call.operands[i])) {
            needed_.insert(parameters[i].value);
            isWanted = true;
        }
    }
    if (!isWanted && std::ranges::none_of(globalsWrittenBy(module_, call.function, written_),
                                          [&](Id global) { return needs(global); }))
        return false;
    called_.insert(call.function);
    for (size_t i = 0; i < parameters.size(); ++i)
        if (needs(parameters[i].value))
            needed_.insert(call.operands[i]);
    return true;
}

void ProgramSlice::gatherGlobals(Id function) {
    const auto [entry, isNew] = globals_.try_emplace(function);
    if (!isNew)
        return;
    std::map<Id, bool>& globals = entry->second;
    forEachStatement(module_.functions.at(function).body, [&](const Statement& each) {
        const bool isAccess = each.kind == Statement::Kind::Load || each.kind == Statement::Kind::Store;
        if (needs(each) && isAccess && module_.values.at(each.operands[0]).kind == SsaValue::Kind::Global)
            globals[each.operands[0]] |= each.kind == Statement::Kind::Store;
        if (!needs(each) || each.kind != Statement::Kind::Call || isSupport(module_, each.function))
            return;
        gatherGlobals(each.function);
        for (const auto& [global, isWritten] : globals_.at(each.function))
            globals[global] |= isWritten;
    });
    order_.push_back(function);
}

std::vector<const Function*> ProgramSlice::functions() const {
    std::vector<const Function*> functions;
    functions.reserve(order_.size());
    for (const Id id : order_)
        functions.push_back(&module_.functions.at(id));
    return functions;
}

} // namespace isograd::glsl
