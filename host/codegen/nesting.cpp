#include "codegen/nesting.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace isograd {
namespace {

/// Of an argument. Up to here, depth costs Slang less than a wrapper does.
constexpr int kMaxDepth = 3;

/// A wrapper can stand in only where nothing but the library's interface is asked for.
std::string_view wrapperFor(const GenericParameter& parameter) {
    const std::string constraint = parameter.constraints.size() == 1 ? parameter.constraints[0] : "";
    return constraint == "ISDF"       ? "Shape"
           : constraint == "IProfile" ? "Profile"
           : constraint == "ITexture" ? "Texture"
                                      : "";
}

} // namespace

const Layout& Nesting::shallow(const Layout& type) {
    if (const auto found = shallow_.find(&type); found != shallow_.end())
        return *found->second;
    if (depthOf(type) <= kMaxDepth + 1)
        return type;
    // A field such as `Translate<T> moved` spells out its own type.
    const TypeInfo& declared = *catalog_.findBySlangName(type.structName);
    if (std::ranges::any_of(declared.fields, [](const FieldInfo& field) { return !field.type.arguments.empty(); }))
        return type;

    Layout copy = type;
    for (size_t i = 0; i < copy.arguments.size(); ++i) {
        const std::string_view kind = wrapperFor(declared.parameters[i]);
        const Layout& argument = shallow(*type.arguments[i]);
        copy.arguments[i] = depthOf(argument) > kMaxDepth && !kind.empty() ? &wrapped(argument, kind) : &argument;
        for (Field& field : copy.fields)
            if (declared.field(field.name)->type.name == declared.parameters[i].name)
                field.layout = copy.arguments[i];
    }
    return *(shallow_[&type] = &made_.emplace_back(std::move(copy)));
}

std::string Nesting::declareNames(const Spelling& spell) {
    std::string text;
    for (const Name& name : std::exchange(undeclared_, {}))
        text += fmt::format("struct {}\n{{\n    typealias Type = {};\n}}\n\n", name.head, spell(*name.type));
    return text;
}

int Nesting::depthOf(const Layout& type) const {
    int deepest = 0;
    if (!type.isParts())
        for (const Layout* argument : type.arguments)
            deepest = std::max(deepest, depthOf(*argument));
    return deepest + 1;
}

const Layout& Nesting::wrapped(const Layout& type, std::string_view kind) {
    const auto [entry, isNew] = wrapped_.try_emplace(&type);
    if (!isNew)
        return *entry->second;
    const std::string name = fmt::format("Name{}_", wrapped_.size());
    undeclared_.push_back(
        {fmt::format("{}{} : I{}Name_", name, hasSource_ ? "<Source_ : IParameters>" : "", kind), &type});
    entry->second = &made_.emplace_back(
        Layout{.name = name,
               .structName = fmt::format("Nested{}_<{}{}>", kind, name, hasSource_ ? "<Source_>" : ""),
               .fields = {{.name = "inner", .kind = FieldKind::Struct, .layout = &type}},
               .words = type.words});
    return *entry->second;
}

} // namespace isograd
