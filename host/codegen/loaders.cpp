#include "codegen/loaders.h"

#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

std::string readWord(uint32_t word, bool differentiable) {
    return fmt::format(fmt::runtime(differentiable ? "source.read({})" : "(no_diff source.read({}))"), word);
}

std::string readNumbers(const Field& field, uint32_t word, bool differentiable) {
    std::vector<std::string> components;
    for (uint32_t i = 0; i < field.components; ++i)
        components.push_back(readWord(word + i, differentiable) + (field.kind == FieldKind::Bool ? " != 0" : ""));
    if (field.kind == FieldKind::Float && field.components == 1)
        return components[0];
    if (field.kind == FieldKind::Int || field.kind == FieldKind::Uint || field.kind == FieldKind::Image)
        for (std::string& component : components)
            component = fmt::format("{}({})", field.kind == FieldKind::Int ? "int" : "uint", component);
    return field.components == 1 ? components[0] : fmt::format("{}({})", numericType(field), join(components, ", "));
}

} // namespace

Loaders::Loaders(const Catalog& catalog, StandIns standIns)
    : standIns_(std::move(standIns)),
      nesting_(catalog, true, [this](const Layout& type) { return standIns_.contains(&type); }) {}

std::string Loaders::functionFor(const Layout& type) {
    if (const auto found = functions_.find(&type); found != functions_.end())
        return found->second;
    Body body;
    const std::string variable = load(nesting_.shallow(type), 0, true, body);
    const std::string spelling = resultFor(type);
    text_ += nesting_.declareNames([this](const Layout& named) { return spell(named); });
    std::string name = fmt::format("load{}_", functions_.size());
    text_ += fmt::format(
        "[Differentiable]\n{} {}<Source_ : IParameters>(no_diff Source_ source)\n{{\n{}    return {};\n}}\n\n",
        spelling, name, body.text, variable);
    functions_.emplace(&type, name);
    return name;
}

std::string Loaders::spell(const Layout& type) {
    if (const auto standIn = standIns_.find(&type); standIn != standIns_.end())
        return spell(standIn->second);
    if (type.isParts())
        return structForParts(type) + "<Source_>";
    std::vector<std::string> arguments;
    arguments.reserve(type.arguments.size());
    for (const Layout* argument : type.arguments)
        arguments.push_back(spell(*argument));
    return arguments.empty() ? type.structName : fmt::format("{}<{}>", type.structName, join(arguments, ", "));
}

std::string Loaders::load(const Layout& type, uint32_t word, bool differentiable, Body& body) {
    if (const auto standIn = standIns_.find(&type); standIn != standIns_.end())
        return load(standIn->second, word, differentiable, body);
    std::string variable = fmt::format("v{}_", body.variables++);
    const std::string spelling = spell(type);
    if (type.isParts()) {
        body.text += fmt::format(
            "    {0} {1};\n    {1}.source = source;\n    {1}.size = int({2});\n    {1}.table = uint({3});\n", spelling,
            variable, readWord(word, false), readWord(word + 1, false));
        return variable;
    }
    if (std::ranges::any_of(type.fields, &Field::isConst)) {
        body.text += fmt::format("    var {} = no_diff {}(source);\n", variable, functionForConst(type, word));
    } else if (type.hasFixedFields) {
        body.text += fmt::format("    var {} = no_diff {}<Source_>();\n", variable, functionForDefault(type));
    } else {
        body.text += fmt::format("    {} {};\n", spelling, variable);
    }
    for (const Field& field : type.fields)
        if (!field.isConst)
            assign(variable, field, word + field.offset, differentiable && field.differentiable, body);
    return variable;
}

void Loaders::assign(const std::string& variable, const Field& field, uint32_t word, bool differentiable, Body& body) {
    for (uint32_t i = 0; i < std::max(field.length, 1U); ++i, word += field.stride()) {
        std::string value = field.layout != nullptr ? load(*field.layout, word, differentiable, body)
                                                    : readNumbers(field, word, differentiable);
        if (field.layout != nullptr && field.layout->isDifferentiable && !differentiable)
            value = fmt::format("detach({})", value);
        body.text +=
            fmt::format("    {}.{}{}{} = {};\n", variable, field.name, field.length == 0 ? "" : fmt::format("[{}]", i),
                        field.kind == FieldKind::Image ? ".index" : "", value);
    }
}

std::string Loaders::functionForDefault(const Layout& type) {
    if (const auto found = defaults_.find(&type); found != defaults_.end())
        return found->second;
    const std::string spelling = spell(type);
    std::string name = fmt::format("default{}_", defaults_.size());
    text_ += fmt::format("{0} {1}<Source_ : IParameters>()\n{{\n    {0} value = {{}};\n    return value;\n}}\n\n",
                         spelling, name);
    defaults_.emplace(&type, name);
    return name;
}

std::string Loaders::functionForConst(const Layout& type, uint32_t word) {
    // Nothing can assign to a const field, and Slang skips its initializer. But a value can be made from the bytes of a
    // twin.
    Body body;
    for (const Field& field : type.fields)
        assign("twin", field, word + field.offset, false, body);
    const std::string twin = structWithoutConst(type);
    const std::string spelling = spell(type);
    std::string name = fmt::format("const{}_", constFunctions_++);
    text_ += fmt::format("{0} {1}<Source_ : IParameters>(Source_ source)\n{{\n    {2}<Source_> twin;\n{3}"
                         "    return reinterpret<{0}>(twin);\n}}\n\n",
                         spelling, name, twin, replaceAll(body.text, "no_diff ", ""));
    return name;
}

std::string Loaders::structForParts(const Layout& parts) {
    if (const auto found = structs_.find(&parts); found != structs_.end())
        return found->second;
    std::vector<std::string> cases;
    cases.reserve(parts.arguments.size());
    for (const Layout* type : parts.arguments)
        cases.push_back(functionFor(*type) + "(part).dist(p)");
    std::string name = fmt::format("Parts{}_", structs_.size());
    text_ += fmt::format(R"(struct {}<Source_ : IParameters> : IParts
{{
    no_diff Source_ source;
    int size;
    uint table;

    int count()
    {{
        return size;
    }}

    override This near(float3 p, float reach)
    {{
        let cell = partsNear(source, PartTable(table, size), p, reach);
        var parts = this;
        parts.table = cell.quad;
        parts.size = cell.size;
        return parts;
    }}

    [Differentiable]
    float dist(int index, float3 p)
    {{
        let entry = source.record(table + uint(index));
        let type = uint(no_diff entry.read(0));
        let part = source.record(uint(no_diff entry.read(1)));
{}    }}
}}

)",
                         name, returnOneOf(cases, "        "));
    structs_.emplace(&parts, name);
    return name;
}

std::string Loaders::structWithoutConst(const Layout& type) {
    if (const auto found = structs_.find(&type); found != structs_.end())
        return found->second;
    std::string fields;
    for (const Field& field : type.fields) {
        const std::string fieldType = field.layout != nullptr          ? spell(*field.layout)
                                      : field.kind == FieldKind::Image ? "Image"
                                                                       : numericType(field);
        fields += fmt::format("    {} {}{};\n", fieldType, field.name,
                              field.length == 0 ? "" : fmt::format("[{}]", field.length));
    }
    std::string name = fmt::format("Twin{}_", structs_.size());
    text_ += fmt::format("struct {}<Source_ : IParameters>\n{{\n{}}}\n\n", name, fields);
    structs_.emplace(&type, name);
    return name;
}

std::string importsOf(const std::vector<std::string>& modules) {
    std::string text;
    for (const std::string& module : modules)
        text += fmt::format("import {};\n", module);
    return text;
}

std::string numericType(const Field& field) {
    const char* scalar = field.kind == FieldKind::Float  ? "float"
                         : field.kind == FieldKind::Int  ? "int"
                         : field.kind == FieldKind::Bool ? "bool"
                                                         : "uint";
    return field.components == 1 ? scalar : fmt::format("{}{}", scalar, field.components);
}

std::string returnOneOf(const std::vector<std::string>& expressions, std::string_view indent) {
    if (expressions.size() == 1)
        return fmt::format("{}return {};\n", indent, expressions[0]);
    std::string text = fmt::format("{0}switch (type)\n{0}{{\n", indent);
    for (size_t i = 0; i < expressions.size(); ++i)
        text += fmt::format("{0}{1}:\n{0}    return {2};\n", indent,
                            i + 1 < expressions.size() ? fmt::format("case {}", i) : "default", expressions[i]);
    return fmt::format("{}{}}}\n", text, indent);
}

} // namespace isograd
