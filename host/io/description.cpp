#include "io/description.h"

#include "io/document.h"
#include "scene/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace isograd {
namespace {

std::string defaultOf(const Schema& schema, const FieldSchema& described) {
    const Field& field = described.field;
    if (!described.defaults || field.kind == FieldKind::Tensor ||
        (field.kind == FieldKind::Struct && !field.isTexture()))
        return {};
    std::span<const float> numbers = *described.defaults;
    if (field.isTexture())
        return formatNumbers(numbers);
    if (const FieldSchema* count = schema.field(field.lengthIn); count != nullptr && count->defaults)
        numbers = numbers.first(
            std::min(numbers.size(), static_cast<size_t>(std::max(count->defaults->front(), 0.0F)) * field.components));
    return formatField(numbers, field);
}

FieldDescription describeField(const Schema& schema, const FieldSchema& described) {
    const Field& field = described.field;
    std::string type = described.info->type.name;
    if (described.wanted != TypeKind::Plain)
        type = kindName(described.wanted);
    else if (field.kind == FieldKind::Image)
        type = "file";
    else if (field.kind == FieldKind::Triangles)
        type = "mesh";
    else if (field.kind == FieldKind::Tensor)
        type = "tensor";
    if (field.length > 0)
        type += fmt::format("[{}{}]", field.lengthIn.empty() ? "" : "up to ", field.length);
    return {field.name,
            type,
            defaultOf(schema, described),
            !described.defaults,
            endsOf(field.range),
            endsOf(field.limits),
            field.differentiable,
            field.doc};
}

} // namespace

std::optional<std::array<float, 2>> endsOf(const std::optional<Interval>& interval) {
    return interval ? std::optional(std::array{interval->low, interval->high}) : std::nullopt;
}

TypeDescription describeType(const Catalog& catalog, const TypeInfo& type) {
    const Schema schema = makeSchema(catalog, type);
    TypeDescription description{.name = schema.sceneName,
                                .structName = type.name,
                                .kind = std::string(kindName(type.kind)),
                                .doc = type.doc,
                                .file = type.file,
                                .line = static_cast<int>(type.line),
                                .isUser = type.isUser,
                                .hasOperands = !type.parameters.empty(),
                                .obstacle = schema.obstacle};
    for (const FieldSchema& field : schema.fields)
        if (!field.field.isLength)
            description.fields.push_back(describeField(schema, field));
    return description;
}

std::vector<TypeDescription> describeCatalog(const Catalog& catalog) {
    std::multimap<std::tuple<TypeKind, std::string, std::string>, TypeDescription> sorted;
    for (const TypeInfo& type : catalog.types)
        if (!type.isHidden && type.kind != TypeKind::Plain && type.kind != TypeKind::Parts)
            sorted.emplace(std::tuple(type.kind, sceneName(type), type.name), describeType(catalog, type));
    std::vector<TypeDescription> types;
    types.reserve(sorted.size());
    for (auto& entry : sorted)
        types.push_back(std::move(entry.second));
    return types;
}

} // namespace isograd
