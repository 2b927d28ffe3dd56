#include "codegen/bake.h"

#include "codegen/value_writer.h"
#include "geometry/packed_mesh.h"
#include "isograd/error.h"
#include "scene/transform.h"

#include <fmt/format.h>

#include <cstring>

namespace isograd {
namespace {

/// Nine digits give back the very float.
std::string literal(const glm::vec3& v) {
    return fmt::format("float3({:.8e}, {:.8e}, {:.8e})", v.x, v.y, v.z);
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

/// Makes shapes from literals.
class Baker : public ValueWriter {
public:
    explicit Baker(const Scene& scene) : ValueWriter(*scene.catalog, Numbers::Literal), scene_(scene) {}

    /// Returns an expression for the shape.
    std::string bake(const Record& shape, const Object& owner) {
        if (++shapes_ > kMaxExportedShapes)
            throw InputError(fmt::format("{}: has more than {} objects and parts to export; choose one with --object",
                                         scene_.name(), kMaxExportedShapes));
        owner_ = &owner;
        return writeFunction(*shape.layout, shape.word()) + "()";
    }

    /// The tensors' entries and the structs of the parts, for all that has been baked.
    std::string tables() const {
        std::string all;
        if (!entries_.empty())
            all += fmt::format("static const float entries_[{}] = {{ {:.8e} }};\n"
                               "export float tensorEntry(Tensor tensor, uint index)\n{{\n"
                               "    return entries_[tensor.address.x + index];\n}}\n",
                               entries_.size(), fmt::join(entries_, ", "));
        if (!meshWords_.empty())
            all += fmt::format("static const uint words_[{}] = {{ {}u }};\n"
                               "export uint4 meshQuad(uint2 address, uint index)\n{{\n"
                               "    let i = address.x + 4 * index;\n"
                               "    return uint4(words_[i], words_[i + 1], words_[i + 2], words_[i + 3]);\n}}\n",
                               meshWords_.size(), fmt::join(meshWords_, "u, "));
        for (const auto& [layout, list] : lists_)
            all += fmt::format("{}struct {} : IParts\n{{\nint first;\nint size;\nint count() {{ return size; }}\n"
                               "[Differentiable]\nfloat dist(int index, float3 p)\n{{\n{}}}\n}}\n",
                               list.functions(), list.name(), list.dispatch("first + index", "(no_diff {}).dist(p)"));
        return all;
    }

private:
    std::string number(const Field& /*field*/, uint32_t word) override {
        return fmt::format("{:.8e}", scene_.parameters[word]);
    }

    std::string image(const Field& field, uint32_t /*word*/) override {
        throw InputError(fmt::format("{}: the shape reads an image, '{}', and an export holds only numbers",
                                     scene_.locate(*owner_), field.name));
    }

    std::string tensor(const Field& field, uint32_t word) override {
        const TensorUse& use = scene_.tensors[static_cast<size_t>(scene_.parameters[word])];
        std::vector<size_t> shape = shapeOf(scene_, use);
        const size_t first = entries_.size();
        if (first + entryCount(shape) > kMaxExportedEntries)
            throw InputError(fmt::format("{}: with '{}' of the shape {}, tensors have more than the {} entries that an "
                                         "export can hold; lower the resolution, or use `isograd mesh`",
                                         scene_.locate(*owner_), field.name, shapeText(shape), kMaxExportedEntries));
        entries_.resize(first + entryCount(shape), use.fill.value_or(0));
        if (use.given)
            std::ranges::copy(use.given->values, &entries_[first]);
        shape.resize(kMaxTensorAxes, 1);
        return fmt::format("Tensor(uint2({}, 0), uint2(0), uint4({}))", first, fmt::join(shape, ", "));
    }

    std::string triangles(const Field& /*field*/, uint32_t word) override {
        const MeshUse& use = scene_.meshes[static_cast<size_t>(scene_.parameters[word])];
        const auto [start, isNew] = meshStarts_.try_emplace(use.data->hash, meshWords_.size());
        if (isNew) {
            if ((meshTriangles_ += use.data->mesh.triangles.size()) > kMaxExportedTriangles)
                throw InputError(fmt::format("{}: with '{}', meshes have more than the {} triangles that an export can "
                                             "hold; export a Grid that starts `from` it",
                                             scene_.locate(*owner_), use.name, kMaxExportedTriangles));
            const std::string bytes = packMesh(use.data->mesh, MeshRole::Solid);
            meshWords_.resize(start->second + bytes.size() / sizeof(uint32_t));
            std::memcpy(&meshWords_[start->second], bytes.data(), bytes.size());
        }
        return fmt::format("Triangles(TriangleTree(uint2({0}, 0)), TriangleTree(uint2({0}, 0)))", start->second);
    }

    std::string partsType(const Layout& parts) override { return listFor(parts).name(); }

    std::string fillParts(const std::string& variable, const Field& field, uint32_t word,
                          const Body& /*body*/) override {
        const std::vector<Record> parts = scene_.partsAt(field, word);
        ShapeList& list = listFor(*field.layout);
        const size_t first = list.size();
        for (const Record& part : parts)
            list.add(resultFor(*part.layout), bake(part, *owner_));
        return fmt::format("    {0}.first = {1};\n    {0}.size = {2};\n", variable, first, parts.size());
    }

    /// The parts of all operators that have this set of types.
    ShapeList& listFor(const Layout& parts) {
        return lists_.try_emplace(parts.name, fmt::format("Parts{}_", lists_.size())).first->second;
    }

    const Scene& scene_;
    const Object* owner_ = nullptr;
    size_t shapes_ = 0;
    /// Those of all tensors.
    std::vector<float> entries_;
    /// Those of all meshes, and where each begins, by its hash.
    std::vector<uint32_t> meshWords_;
    std::map<std::string, size_t> meshStarts_;
    size_t meshTriangles_ = 0;
    /// By the layout's name.
    std::map<std::string, ShapeList> lists_;
};

} // namespace

std::string bakeObjects(const Scene& scene, const std::vector<const Object*>& objects) {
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
    text += baker.text() + baker.tables() + shapes.functions() + choice("BakedPlacement", "placementOf_", placements);
    text += fmt::format("NearestObject nearestObject_(float3 p)\n{{\n    var nearest = NearestObject(kInfinity, 0);\n"
                        "{}    return nearest;\n}}\n",
                        steps);
    text += fmt::format("float3 shapeGradient_(int object, float3 p)\n{{\n{}}}\n",
                        shapes.dispatch("object", "reverseGradient({}, p)"));
    return text;
}

} // namespace isograd
