#include "io/layout_table.h"

#include "base/text.h"
#include "compiler/renaming.h"
#include "scene/settings.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

/// A type's name spells out all that is nested in it, so this bounds the code of one loader.
constexpr size_t kMaxTypeNameLength = 32'768;

std::string namesOf(const std::vector<const Layout*>& types) {
    std::vector<std::string> names;
    names.reserve(types.size());
    for (const Layout* type : types)
        names.push_back(type->name);
    return join(names, ",");
}

/// Learns generic arguments from a field's declared type and the layout of its value.
void inferArguments(const FieldType& declared, const Layout& actual, const TypeInfo& owner,
                    std::vector<const Layout*>& arguments, const Node& where) {
    if (declared.form == FieldType::Form::Struct) {
        if (declared.slangName != actual.structName)
            where.fail(fmt::format("{} needs a {} where it was given a {}", owner.name, declared.name,
                                   withUsersNames(actual.name)));
        for (size_t i = 0; i < std::min(declared.arguments.size(), actual.arguments.size()); ++i)
            inferArguments(declared.arguments[i], *actual.arguments[i], owner, arguments, where);
        return;
    }
    for (size_t i = 0; i < arguments.size(); ++i) {
        if (owner.parameters[i].name != declared.name)
            continue;
        if (arguments[i] != nullptr && arguments[i] != &actual)
            where.fail(fmt::format("the fields of type {} in {} must be alike, but one is a {} and one a {}",
                                   declared.name, owner.name, withUsersNames(arguments[i]->name),
                                   withUsersNames(actual.name)));
        arguments[i] = &actual;
    }
}

} // namespace

const Schema& LayoutTable::schema(const TypeInfo& type) {
    const auto found = schemas_.find(&type);
    return found != schemas_.end() ? found->second : schemas_.emplace(&type, makeSchema(catalog_, type)).first->second;
}

const Layout& LayoutTable::ofStruct(const Schema& schema, const std::vector<const Layout*>& fieldLayouts,
                                    const Node& where) {
    Key key(&schema, fieldLayouts);
    if (const auto found = layouts_.find(key); found != layouts_.end())
        return *found->second;

    const TypeInfo& type = *schema.type;
    Layout layout{.name = type.slangName,
                  .structName = type.slangName,
                  .sceneName = schema.sceneName,
                  .arguments = std::vector<const Layout*>(type.parameters.size()),
                  .isConstantTexture = !type.isUser && (type.name == "Constant" || type.name == "ConstantScalar"),
                  .hasFixedFields = schema.hasFixedFields,
                  .isDifferentiable = type.isDifferentiable};
    for (size_t i = 0; i < schema.fields.size(); ++i) {
        Field& field = layout.fields.emplace_back(schema.fields[i].field);
        field.offset = layout.words;
        field.layout = fieldLayouts[i];
        layout.words += field.words();
        if (field.layout != nullptr)
            inferArguments(schema.fields[i].info->type, *field.layout, type, layout.arguments, where);
    }
    for (size_t i = 0; i < layout.arguments.size(); ++i)
        if (layout.arguments[i] == nullptr)
            where.fail(
                fmt::format("{} cannot be used in a scene, because no field's type tells its generic parameter {}; "
                            "wrap it in a struct that gives the argument",
                            type.name, type.parameters[i].name));
    if (!layout.arguments.empty())
        layout.name += "<" + namesOf(layout.arguments) + ">";
    return add(std::move(key), std::move(layout), where);
}

const Layout& LayoutTable::ofParts(const std::vector<const Layout*>& types, const Node& where) {
    Key key(nullptr, types);
    if (const auto found = layouts_.find(key); found != layouts_.end())
        return *found->second;
    return add(std::move(key), {.name = "{" + namesOf(types) + "}", .arguments = types, .words = 2}, where);
}

const Layout& LayoutTable::add(Key key, Layout layout, const Node& where) {
    if (owned_.size() >= kMaxTypes)
        where.fail(fmt::format("a scene may have at most {} distinct types, nested ones included", kMaxTypes));
    if (layout.name.size() > kMaxTypeNameLength)
        where.fail("too many types are nested here to compile; give an operator a list of them, as parts = [...]");
    owned_.push_back(std::make_shared<const Layout>(std::move(layout)));
    layouts_.emplace(std::move(key), owned_.back().get());
    return *owned_.back();
}

void sortTypes(std::vector<const Layout*>& types) {
    std::ranges::sort(types);
    types.erase(std::unique(types.begin(), types.end()), types.end());
    std::ranges::sort(types, {}, &Layout::name);
}

uint32_t caseOf(const Layout* type, const std::vector<const Layout*>& sortedTypes) {
    const auto found = std::ranges::find(sortedTypes, type);
    return found == sortedTypes.end() ? 0 : static_cast<uint32_t>(found - sortedTypes.begin());
}

} // namespace isograd
