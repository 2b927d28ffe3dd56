#include "scene/description.h"

#include "scene/document.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

std::string defaultOf(const Schema& schema, const FieldSchema& described) {
    const Field& field = described.field;
    if (!described.defaults || (field.kind == FieldKind::Struct && !field.isTexture()))
        return {};
    std::span<const float> numbers = *described.defaults;
    if (field.isTexture())
        return formatNumbers(numbers);
    if (const FieldSchema* count = schema.field(field.lengthIn); count != nullptr && count->defaults)
        numbers = numbers.first(
            std::min(numbers.size(), static_cast<size_t>(std::max(count->defaults->front(), 0.0F)) * field.components));
    return formatField(numbers, field);
}

FieldDescription describe(const Schema& schema, const FieldSchema& described) {
    const Field& field = described.field;
    std::string type = described.info->type.name;
    if (described.wanted != TypeKind::Plain)
        type = kindName(described.wanted);
    else if (field.kind == FieldKind::Image)
        type = "file";
    if (field.length > 0)
        type += fmt::format("[{}{}]", field.lengthIn.empty() ? "" : "up to ", field.length);
    return {field.name,  type,         defaultOf(schema, described), !described.defaults,
            field.range, field.limits, field.differentiable,         field.doc};
}

} // namespace

std::vector<TypeDescription> describeTypes(const Catalog& catalog) {
    std::vector<TypeDescription> types;
    for (const TypeInfo& type : catalog.types) {
        if (type.isHidden || type.kind == TypeKind::Plain || type.kind == TypeKind::Parts)
            continue;
        const Schema schema = makeSchema(catalog, type);
        TypeDescription& description =
            types.emplace_back(TypeDescription{schema.sceneName, &type, {}, schema.obstacle});
        for (const FieldSchema& field : schema.fields)
            if (!field.field.isLength)
                description.fields.push_back(describe(schema, field));
    }
    std::ranges::sort(
        types, {}, [](const TypeDescription& each) { return std::tie(each.type->kind, each.name, each.type->name); });
    return types;
}

} // namespace isograd
