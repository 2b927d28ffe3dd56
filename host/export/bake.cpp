#include "export/bake.h"

#include "base/text.h"
#include "codegen/loaders.h"
#include "isograd/error.h"
#include "program/kernel_source.h"
#include "program/transform.h"

#include <fmt/format.h>

#include <algorithm>

namespace isograd {
namespace {

/// Nine digits give back the very float.
std::string literal(const glm::vec3& v) {
    return fmt::format("float3({:.8e}, {:.8e}, {:.8e})", v.x, v.y, v.z);
}

std::string literal(const Field& field, std::span<const float> numbers) {
    const std::string list = field.kind == FieldKind::Float ? fmt::format("{:.8e}", fmt::join(numbers, ", "))
                                                            : fmt::format("{:.0f}", fmt::join(numbers, ", "));
    return fmt::format("{}({})", numericType(field), list);
}

std::string placementLiteral(const Scene& scene, const Object& object) {
    const Transform transform = Transform::of(scene, object);
    const auto row = [&](int axis) { return literal(transform.rotation[axis] / transform.scale[axis]); };
    const float slope = scene.getFloat(object.placement, "slope");
    return fmt::format("BakedPlacement({}, {}, {}, {}, {:.8e})", literal(transform.position), row(0), row(1), row(2),
                       smallest(glm::abs(transform.scale)) / (slope > 0 ? slope : 1));
}

/// A function that returns the expression with this number.
std::string choice(const std::string& result, const std::string& name, const std::vector<std::string>& expressions) {
    return fmt::format("{} {}(int type)\n{{\n{}}}\n", result, name, returnOneOf(expressions, "    "));
}

/// Shapes that are chosen by number at run time. The choice is made among values, so that a type's code appears once.
class ShapeList {
public:
    explicit ShapeList(std::string name) : name_(std::move(name)) {}

    const std::string& name() const { return name_; }
    size_t size() const { return entries_.size(); }

    void add(const std::string& type, const std::string& value) {
        std::vector<std::string>& values = valuesByType_[type];
        entries_.emplace_back(type, values.size());
        values.push_back(value);
    }

    /// Statements that return `use` of the shape numbered `index`, in which {} is the shape.
    std::string dispatch(const std::string& index, std::string_view use) const {
        std::vector<std::string> uses;
        for (size_t i = 0; i < valuesByType_.size(); ++i)
            uses.push_back(fmt::format(fmt::runtime(use), fmt::format("{}{}_(entry.y)", name_, i)));
        return fmt::format("    let entry = {}entry_({});\n    let type = entry.x;\n{}", name_, index,
                           returnOneOf(uses, "    "));
    }

    /// What those statements call.
    std::string functions() const {
        std::string text;
        std::map<std::string, size_t> cases;
        for (const auto& [type, values] : valuesByType_) {
            text += choice(type, fmt::format("{}{}_", name_, cases.size()), values);
            cases.emplace(type, cases.size());
        }
        std::vector<std::string> pairs;
        pairs.reserve(entries_.size());
        for (const auto& [type, place] : entries_)
            pairs.push_back(fmt::format("int2({}, {})", cases.at(type), place));
        return text + choice("int2", name_ + "entry_", pairs);
    }

private:
    std::string name_;
    std::map<std::string, std::vector<std::string>> valuesByType_;
    std::vector<std::pair<std::string, size_t>> entries_;
};

/// Writes the Slang that makes shapes from literals. Its names end in an underscore, so that they hide none of a
/// user's.
class Baker {
public:
    explicit Baker(const Scene& scene)
        : scene_(scene), nesting_(*scene.catalog, false, [](const Layout&) { return false; }) {}

    /// Returns an expression for the shape.
    std::string bake(const Record& shape, const Object& owner) {
        if (++shapes_ > kMaxExportedShapes)
            throw InputError(fmt::format("{}: has more than {} objects and parts to export; choose one with --object",
                                         scene_.name(), kMaxExportedShapes));
        std::string call = fmt::format("shape{}_()", shapes_);
        Body body{owner};
        const std::string variable = build(nesting_.shallow(*shape.layout), shape.word(), body);
        text_ += nesting_.declareNames([this](const Layout& named) { return spell(named); });
        text_ += fmt::format("{} {}\n{{\n{}    return {};\n}}\n", resultFor(*shape.layout), call, body.text, variable);
        return call;
    }

    /// The type of that expression.
    std::string resultFor(const Layout& type) { return spell(nesting_.shallow(type)); }

    std::string text() const {
        std::string all = text_;
        for (const auto& [layout, list] : lists_)
            all += fmt::format("{}struct {} : IParts\n{{\nint first;\nint size;\nint count() {{ return size; }}\n"
                               "[Differentiable]\nfloat dist(int index, float3 p)\n{{\n{}}}\n}}\n",
                               list.functions(), list.name(), list.dispatch("first + index", "(no_diff {}).dist(p)"));
        return all;
    }

private:
    /// The statements that make one shape.
    struct Body {
        const Object& owner;
        std::string text;
        int variables = 0;
    };

    std::string spell(const Layout& type) {
        if (type.isParts())
            return listFor(type).name();
        std::vector<std::string> arguments;
        arguments.reserve(type.arguments.size());
        for (const Layout* argument : type.arguments)
            arguments.push_back(spell(*argument));
        return arguments.empty() ? type.structName : fmt::format("{}<{}>", type.structName, join(arguments, ", "));
    }

    /// The parts of all operators that have this set of types.
    ShapeList& listFor(const Layout& parts) {
        return lists_.try_emplace(parts.name, fmt::format("Parts{}_", lists_.size())).first->second;
    }

    std::string buildParts(const Field& field, uint32_t word, const Object& owner) {
        const std::vector<Record> parts = scene_.partsAt(field, word);
        ShapeList& list = listFor(*field.layout);
        const size_t first = list.size();
        for (const Record& part : parts)
            list.add(resultFor(*part.layout), bake(part, owner));
        return fmt::format("{}({}, {})", list.name(), first, parts.size());
    }

    /// Nothing can assign to a const field, but a value can be made from the bytes of a twin that has none.
    std::string twinOf(const Layout& type) {
        std::string fields;
        for (const Field& field : type.fields)
            fields += fmt::format("    {} {}{};\n", field.layout != nullptr ? spell(*field.layout) : numericType(field),
                                  field.name, field.length == 0 ? "" : fmt::format("[{}]", field.length));
        const auto [twin, isNew] = twins_.try_emplace(type.name, fmt::format("Twin{}_", twins_.size()));
        if (isNew)
            text_ += fmt::format("struct {}\n{{\n{}}}\n", twin->second, fields);
        return twin->second;
    }

    /// Returns an expression for the struct that lies at `word` of the scene's parameters.
    std::string build(const Layout& type, uint32_t word, Body& body) {
        const bool hasConst = std::ranges::any_of(type.fields, &Field::isConst);
        const std::string variable = fmt::format("v{}_", body.variables++);
        body.text += fmt::format("    {} {}{};\n", hasConst ? twinOf(type) : spell(type), variable,
                                 type.hasFixedFields && !hasConst ? " = {}" : "");
        for (const Field& field : type.fields) {
            for (uint32_t i = 0; i < std::max(field.length, 1U); ++i) {
                const std::string value = valueOf(field, word + field.offset + i * field.stride(), body);
                body.text += fmt::format("    {}.{}{} = {};\n", variable, field.name,
                                         field.length == 0 ? "" : fmt::format("[{}]", i), value);
            }
        }
        return hasConst ? fmt::format("reinterpret<{}>({})", spell(type), variable) : variable;
    }

    std::string valueOf(const Field& field, uint32_t word, Body& body) {
        if (field.kind == FieldKind::Image)
            throw InputError(fmt::format("{}: the shape reads an image, '{}', and an export holds only numbers",
                                         scene_.locate(body.owner), field.name));
        if (field.kind == FieldKind::Struct)
            return build(*field.layout, word, body);
        if (field.kind == FieldKind::Parts)
            return buildParts(field, word, body.owner);
        return literal(field, std::span(scene_.parameters).subspan(word, field.components));
    }

    const Scene& scene_;
    Nesting nesting_;
    size_t shapes_ = 0;
    /// Both by the layout's name.
    std::map<std::string, ShapeList> lists_;
    std::map<std::string, std::string> twins_;
    std::string text_;
};

} // namespace

CompileRequest bakeObjects(const Scene& scene, const std::vector<const Object*>& objects) {
    Baker baker(scene);
    ShapeList shapes("objects");
    std::vector<std::string> placements;
    std::string steps;
    for (const Object* object : objects) {
        const std::string shape = baker.bake(object->shape, *object);
        steps += fmt::format("    nearest.consider({}, {}, {}, p);\n", shapes.size(), shape,
                             placements.emplace_back(placementLiteral(scene, *object)));
        shapes.add(baker.resultFor(*object->shape.layout), shape);
    }

    std::string text = "import isograd;\nimport engine.scene.nested;\nimport exporting.objects;\n" +
                       importsOf(scene.catalog->userImports);
    text += baker.text() + shapes.functions() + choice("BakedPlacement", "placementOf_", placements);
    text += fmt::format("NearestObject nearestObject_(float3 p)\n{{\n    var nearest = NearestObject(kInfinity, 0);\n"
                        "{}    return nearest;\n}}\n",
                        steps);
    text += fmt::format("float3 shapeGradient_(int object, float3 p)\n{{\n{}}}\n",
                        shapes.dispatch("object", "reverseGradient({}, p)"));
    return withUsersCode({.module = "exporting.functions", .generated = {{"baked_scene", text}}}, scene);
}

} // namespace isograd
