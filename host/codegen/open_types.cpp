#include "codegen/open_types.h"

#include "codegen/templates.h"
#include "scene/schema.h"

#include <fmt/core.h>

namespace isograd {

std::vector<const TypeInfo*> libraryStructs(const Catalog& catalog, TypeKind kind) {
    std::vector<const TypeInfo*> types;
    for (const TypeInfo& type : catalog.types)
        if (!type.isUser && type.kind == kind)
            types.push_back(&type);
    return types;
}

const Layout& OpenTypes::layoutOf(const TypeInfo& type) {
    const Schema whole = makeSchema(catalog_, type);
    Layout layout{.name = type.slangName,
                  .structName = type.slangName,
                  .arguments = TypeList(type.parameters.size()),
                  .hasFixedFields = whole.hasFixedFields,
                  .isDifferentiable = type.isDifferentiable};
    for (const FieldSchema& schema : whole.fields) {
        Field field = schema.field;
        field.offset = layout.words;
        if (!field.constraint.empty()) {
            const std::string kind = schema.wanted == TypeKind::Shape ? "Shape" : field.constraint.substr(1);
            const std::string whose = std::to_string(kOperands + layout.fields.size());
            field.layout = &layouts_.emplace_back(field.kind == FieldKind::Parts
                                                      ? Layout{.name = whose, .words = 2}
                                                      : Layout{.name = whose, .structName = standIn(kind, whose)});
            const auto parameter = std::ranges::find(type.parameters, schema.info->type.name, &GenericParameter::name);
            layout.arguments.at(parameter - type.parameters.begin()) = field.layout;
        }
        layout.words += field.words();
        layout.fields.push_back(std::move(field));
    }
    return layouts_.emplace_back(std::move(layout));
}

std::string OpenTypes::standIn(std::string_view kind, std::string_view whose) const {
    return fmt::format("Linked{}_<{}, {}>", kind, whose, isTracked_);
}

std::string OpenTypes::fillParts(const std::string& variable, const Field& field, uint32_t word, const Body& /*body*/) {
    return finishStruct(variable, field) +
           fmt::format(
               "    {0}.size = int(no_diff source.read({1}));\n    {0}.table = uint(no_diff source.read({2}));\n",
               variable, word, word + 1);
}

std::string OpenTypes::finishStruct(const std::string& variable, const Field& field) {
    return fmt::format("    {}.of = operandOf_<{}>(source);\n", variable, field.layout->name);
}

} // namespace isograd
