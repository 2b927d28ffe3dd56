#include "codegen/value_writer.h"

#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

constexpr const char* kGeneric = "<Source_ : IParameters>";

const char* scalarType(FieldKind kind) {
    return kind == FieldKind::Float  ? "float"
           : kind == FieldKind::Int  ? "int"
           : kind == FieldKind::Bool ? "bool"
                                     : "uint";
}

/// Such as "float3", for a field of numbers.
std::string numericType(const Field& field) {
    return scalarType(field.kind) + (field.components == 1 ? "" : std::to_string(field.components));
}

} // namespace

ValueWriter::ValueWriter(const Catalog& catalog, Numbers numbers)
    : hasSource_(numbers == Numbers::FromSource), nesting_(catalog, hasSource_) {}

std::string ValueWriter::writeFunction(const Layout& type, uint32_t word) {
    Body body{.isDifferentiable = hasSource_};
    const std::string variable = build(nesting_.shallow(type), word, true, body);
    const std::string result = resultFor(type);
    declare(nesting_.declareNames([this](const Layout& named) { return spell(named); }));
    std::string name = fmt::format("load{}_", functions_++);
    declare(fmt::format("{}{} {}{}({})\n{{\n{}    return {};\n}}\n\n", withSource("[Differentiable]\n"), result, name,
                        withSource(kGeneric), withSource("no_diff Source_ source"), body.text, variable));
    return name;
}

std::string ValueWriter::spell(const Layout& type) {
    if (type.isParts())
        return partsType(type);
    std::vector<std::string> arguments;
    arguments.reserve(type.arguments.size());
    for (const Layout* argument : type.arguments)
        arguments.push_back(spell(*argument));
    return arguments.empty() ? type.structName : fmt::format("{}<{}>", type.structName, join(arguments, ", "));
}

std::string ValueWriter::build(const Layout& type, uint32_t word, bool differentiable, Body& body) {
    std::string variable = fmt::format("v{}_", body.variables++);
    const bool hasConst = std::ranges::any_of(type.fields, &Field::isConst);
    if (hasConst || type.hasFixedFields)
        body.text += fmt::format("    var {} = {}{};\n", variable, body.isDifferentiable ? "no_diff " : "",
                                 hasConst ? callForConst(type, word) : callForDefault(type));
    else
        body.text += fmt::format("    {} {};\n", spell(type), variable);
    // What has no derivative is whole already.
    for (const Field& field : type.fields)
        if (!hasConst || (!field.isConst && body.isDifferentiable))
            assign(variable, field, word + field.offset, differentiable && field.differentiable, body);
    return variable;
}

void ValueWriter::assign(const std::string& variable, const Field& field, uint32_t word, bool differentiable,
                         Body& body) {
    for (uint32_t i = 0; i < std::max(field.length, 1U); ++i, word += field.stride()) {
        const std::string value = element(field, word, differentiable, body);
        body.text += fmt::format("    {}.{}{} = {};\n", variable, field.name,
                                 field.length == 0 ? "" : fmt::format("[{}]", i), value);
    }
}

std::string ValueWriter::element(const Field& field, uint32_t word, bool differentiable, Body& body) {
    const bool hidesDerivatives = body.isDifferentiable && !differentiable;
    if (field.kind == FieldKind::Tensor)
        return tensor(field, word) + (differentiable ? "" : ".untracked()");
    if (field.kind == FieldKind::Image)
        return image(field, word);
    if (field.kind == FieldKind::Triangles)
        return triangles(field, word);
    if (field.layout == nullptr)
        return numbersOf(field, word, hidesDerivatives);
    std::string variable;
    if (field.kind == FieldKind::Parts) {
        variable = fmt::format("v{}_", body.variables++);
        const std::string statements = fillParts(variable, field, word, body);
        body.text += fmt::format("    {} {};\n{}", spell(*field.layout), variable, statements);
    } else {
        variable = build(*field.layout, word, differentiable, body);
        body.text += finishStruct(variable, field);
    }
    return hidesDerivatives && field.layout->isDifferentiable ? fmt::format("detach({})", variable) : variable;
}

std::string ValueWriter::numbersOf(const Field& field, uint32_t word, bool hidesDerivatives) {
    std::vector<std::string> components;
    for (uint32_t i = 0; i < field.components; ++i) {
        std::string component = number(field, word + i);
        if (hidesDerivatives)
            component = fmt::format("(no_diff {})", component);
        if (field.kind == FieldKind::Bool)
            component += " != 0";
        else if (field.kind != FieldKind::Float)
            component = fmt::format("{}({})", scalarType(field.kind), component);
        components.push_back(component);
    }
    return field.components == 1 ? components[0] : fmt::format("{}({})", numericType(field), join(components, ", "));
}

std::string ValueWriter::callForDefault(const Layout& type) {
    if (const auto found = defaults_.find(&type); found != defaults_.end())
        return found->second;
    const std::string spelling = spell(type);
    const std::string name = fmt::format("default{}_", functions_++);
    declare(fmt::format("{0} {1}{2}()\n{{\n    {0} value = {{}};\n    return value;\n}}\n\n", spelling, name,
                        withSource(kGeneric)));
    return defaults_[&type] = fmt::format("{}{}()", name, withSource("<Source_>"));
}

std::string ValueWriter::callForConst(const Layout& type, uint32_t word) {
    // Nothing can assign to a const field, and Slang skips its initializer. But a value can be made from the bytes of a
    // twin.
    Body body;
    for (const Field& field : type.fields)
        assign("twin", field, word + field.offset, false, body);
    const std::string twin = twinWithoutConst(type);
    const std::string spelling = spell(type);
    const std::string name = fmt::format("const{}_", functions_++);
    declare(fmt::format("{0} {1}{2}({3})\n{{\n    {4} twin;\n{5}    return reinterpret<{0}>(twin);\n}}\n\n", spelling,
                        name, withSource(kGeneric), withSource("Source_ source"), twin, body.text));
    return fmt::format("{}({})", name, withSource("source"));
}

std::string ValueWriter::twinWithoutConst(const Layout& type) {
    if (const auto found = twins_.find(&type); found != twins_.end())
        return found->second;
    std::string fields;
    for (const Field& field : type.fields) {
        const std::string fieldType = field.layout != nullptr              ? spell(*field.layout)
                                      : field.kind == FieldKind::Image     ? "Image"
                                      : field.kind == FieldKind::Triangles ? "Triangles"
                                      : field.kind == FieldKind::Tensor    ? "Tensor"
                                                                           : numericType(field);
        fields += fmt::format("    {} {}{};\n", fieldType, field.name,
                              field.length == 0 ? "" : fmt::format("[{}]", field.length));
    }
    const std::string name = fmt::format("Twin{}_", twins_.size());
    declare(fmt::format("struct {}{}\n{{\n{}}}\n\n", name, withSource(kGeneric), fields));
    return twins_[&type] = name + withSource("<Source_>");
}

std::string importsOf(const std::vector<std::string>& modules) {
    std::string text;
    for (const std::string& module : modules)
        text += fmt::format("import {};\n", module);
    return text;
}

std::string returnOneOf(const std::vector<std::string>& expressions, std::string_view indent) {
    std::vector<size_t> cases;
    for (size_t i = 0; i < expressions.size(); ++i)
        if (!expressions[i].empty())
            cases.push_back(i);
    if (cases.size() == 1)
        return fmt::format("{}return {};\n", indent, expressions[cases[0]]);
    std::string text = fmt::format("{0}switch (type)\n{0}{{\n", indent);
    for (const size_t i : cases)
        text += fmt::format("{0}{1}:\n{0}    return {2};\n", indent,
                            i != cases.back() ? fmt::format("case {}", i) : "default", expressions[i]);
    return fmt::format("{}{}}}\n", text, indent);
}

} // namespace isograd
