// Puts every shape, profile and operator that reflection finds through `isograd check`, and holds it to more.

#include "check/check.h"
#include "check/probe.h"
#include "io/load.h"
#include "io/stage.h"
#include "known_distances.h"
#include "scene/schema.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

namespace isograd {
namespace {

/// A software device runs every case of the switch over types, and each kernel has a fixed cost. This is between.
constexpr size_t kTypesPerKernel = 10;

struct Case {
    const TypeInfo* type;
    /// Null for the type's defaults.
    const test::KnownDistance* known;
    /// What all lengths are multiplied by.
    float scale;
};

std::string shapeOf(const Case& entry, const Catalog& catalog) {
    if (entry.known == nullptr)
        return stagedShape(*entry.type, catalog);
    const std::string& fields = entry.known->fields;
    const std::string value =
        fmt::format(R"({{ type = "{}"{}{} }})", sceneName(*entry.type), fields.empty() ? "" : ", ", fields);
    const bool isProfile = entry.type->kind == TypeKind::Profile;
    return isProfile ? fmt::format(R"({{ type = "Extrude", depth = 6, profile = {} }})", value) : value;
}

std::vector<Case> casesOf(std::span<const TypeInfo* const> types) {
    std::vector<Case> cases;
    for (const TypeInfo* type : types) {
        const size_t first = cases.size();
        cases.push_back({type, nullptr, 1});
        for (const test::KnownDistance& known : test::knownDistances())
            if (known.type == type->name)
                cases.push_back({type, &known, 1});
        INFO(type->name << " needs an entry in known_distances.cpp");
        REQUIRE(cases.size() > first + 1);
        if (type->parameters.empty() && !type->fields.empty())
            for (const float scale : {1e-3F, 1e3F})
                cases.push_back({type, cases[first + 1].known, scale});
    }
    return cases;
}

Scene sceneOf(const std::vector<Case>& cases, const Catalog& catalog) {
    std::string text = "format = 1\n";
    for (size_t i = 0; i < cases.size(); ++i)
        text += fmt::format("objects.{}.shape = {}\n", i, shapeOf(cases[i], catalog));
    Scene scene = loadScene(test::context().compiler(), {.file = "built-in.toml", .text = text});
    for (size_t i = 0; i < cases.size(); ++i)
        for (const Value& value : scene.valuesOf(scene.objects[i].shape, "shape"))
            if (value.field->kind == FieldKind::Float && value.field->name != "angle")
                for (uint32_t word = value.word; word < value.word + value.count; ++word)
                    scene.parameters[word] *= cases[i].scale;
    return scene;
}

void checkBatch(std::span<const TypeInfo* const> types, const Catalog& catalog) {
    const std::vector<Case> cases = casesOf(types);
    const Scene scene = sceneOf(cases, catalog);

    ShapeProbe probe(test::context(), scene);
    for (size_t i = 0; i < cases.size(); ++i) {
        const auto& [type, known, scale] = cases[i];
        if (known == nullptr)
            continue;
        INFO(type->name << " with " << known->fields << " at scale " << scale);
        probe.select(scene, scene.objects[i].shape);
        CHECK(probe.distancesAt({known->p * scale})[0] / scale == Approx(known->distance).margin(1e-5));
    }

    for (const ShapeReport& shape : checkScene(probe, scene).shapes) {
        const Case& entry = cases.at(std::stoul(shape.object));
        INFO(shapeOf(entry, catalog) << " at scale " << entry.scale << "\n" << toText({.shapes = {shape}}));
        const CheckFigures& figures = shape.figures;
        CHECK(shape.passed());
        CHECK(figures.points - figures.creases > figures.points / 3);
        CHECK(figures.modeError < 1e-4);
        CHECK(figures.differenceError < 1e-2);
        CHECK(figures.largestSlope < 1.01);
        CHECK(figures.marchMisses == 0);
        CHECK((figures.rays > 0) == entry.type->declares("intersect"));
        if (entry.type->parameters.empty() && entry.type->name != "Gyroid") {
            CHECK(figures.shortestGradient == Approx(1).margin(1e-4));
            CHECK(figures.longestGradient == Approx(1).margin(1e-4));
        }
    }
}

TEST_CASE("every built-in shape, profile and operator is right") {
    const Catalog catalog = test::context().compiler().reflect();
    std::vector<const TypeInfo*> types = catalog.ofKind(TypeKind::Shape);
    for (const TypeInfo* profile : catalog.ofKind(TypeKind::Profile))
        types.push_back(profile);
    // Its field is only as good as its entries. tests/python/test_tensors.py has it.
    std::erase(types, catalog.find("Grid"));
    // It needs a file. tests/triangles has it.
    std::erase(types, catalog.find("Mesh"));
    for (const test::KnownDistance& known : test::knownDistances())
        REQUIRE(std::ranges::count(types, known.type, &TypeInfo::name) == 1);

    for (const TypeInfo* type : types)
        for (const FieldInfo& field : type->fields) {
            INFO(type->name << "." << field.name);
            CHECK(!field.doc.empty());
            CHECK(!field.isNoDiff);
        }
    for (size_t first = 0; first < types.size(); first += kTypesPerKernel)
        checkBatch(std::span(types).subspan(first, std::min(kTypesPerKernel, types.size() - first)), catalog);
}

} // namespace
} // namespace isograd
