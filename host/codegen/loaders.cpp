#include "codegen/loaders.h"

#include <fmt/core.h>

namespace isograd {

Loaders::Loaders(const Catalog& catalog) : ValueWriter(catalog, Numbers::FromSource) {}

std::string Loaders::functionFor(const Layout& type) {
    if (const auto found = functions_.find(&type); found != functions_.end())
        return found->second;
    return functions_[&type] = writeFunction(type, 0);
}

std::string Loaders::number(const Field& field, uint32_t word) {
    if (field.isSwitch)
        return fmt::format("select(kNeedsSwitches, source.read({}), 0.0)", word);
    return fmt::format("source.read({})", word);
}

std::string Loaders::tensor(const Field& /*field*/, uint32_t word) {
    return fmt::format("source.tensor({})", word);
}

std::string Loaders::image(const Field& /*field*/, uint32_t word) {
    return fmt::format("source.image({})", word);
}

std::string Loaders::triangles(const Field& /*field*/, uint32_t word) {
    return fmt::format("source.triangles({})", word);
}

std::string Loaders::fillParts(const std::string& variable, const Field& /*field*/, uint32_t word, const Body& body) {
    return fmt::format("    {0}.source = source;\n    {0}.size = int({1}source.read({2}));\n    {0}.table = "
                       "uint({1}source.read({3}));\n",
                       variable, body.isDifferentiable ? "no_diff " : "", word, word + 1);
}

std::string Loaders::partsType(const Layout& parts) {
    if (const auto found = structs_.find(&parts); found != structs_.end())
        return found->second;
    std::vector<std::string> cases;
    cases.reserve(parts.arguments.size());
    for (const Layout* type : parts.arguments)
        cases.push_back(functionFor(*type) + "(part).dist(p)");
    const std::string name = fmt::format("Parts{}_", structs_.size());
    declare(fmt::format(R"(struct {}<Source_ : IParameters> : IParts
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
        let entry = source.record(table + min(uint(index), uint(max(size - 1, 0))));
        let type = uint(no_diff entry.read(0));
        let part = source.record(uint(no_diff entry.read(1)));
{}    }}
}}

)",
                        name, returnOneOf(cases, "        ")));
    return structs_[&parts] = name + "<Source_>";
}

} // namespace isograd
