#include "live/properties.h"

#include "io/description.h"
#include "isograd/error.h"
#include "scene/path.h"
#include "scene/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace isograd {
namespace {

using Kind = Property::Kind;

/// A property whose numbers are not yet looked up, and the way to those inside it.
struct Branch {
    Property property;
    std::function<std::vector<Branch>()> inside = [] { return std::vector<Branch>(); };
};

/// Its path, its doc and the type of its place are known before its content is.
Property named(const std::string& name, const std::string& parent, const std::string& doc = {},
               TypeKind kind = TypeKind::Plain) {
    return {.name = name,
            .path = joinPath(parent, name),
            .doc = doc,
            .typeKind = std::string(kind == TypeKind::Plain ? "" : kindName(kind))};
}

std::vector<Branch> renderSettings(const RenderSettings& render) {
    const auto choice = [](const std::string& key, std::span<const char* const> names, auto chosen) {
        Property property = named(key, "render");
        property.kind = Kind::Choice;
        property.choices.assign(names.begin(), names.end());
        property.text = names[static_cast<size_t>(chosen)];
        return Branch{property};
    };
    const auto number = [](const std::string& key, auto value, Interval range, Interval limits) {
        Property property = named(key, "render");
        property.kind = std::is_integral_v<decltype(value)> ? Kind::Integers : Kind::Floats;
        property.numbers = {static_cast<float>(value)};
        property.range = endsOf(range);
        property.limits = endsOf(limits);
        return Branch{property};
    };
    const auto flag = [](const std::string& key, bool value) {
        Property property = named(key, "render");
        property.kind = Kind::Flags;
        property.numbers = {value ? 1.0F : 0.0F};
        return Branch{property};
    };
    return {choice("integrator", kIntegratorNames, render.integrator),
            number("samples", render.samples, {1, 1024}, {1, kMaxSamples}),
            number("bounces", render.bounces, {1, 256}, {1, kMaxBounces}),
            flag("caustics", render.caustics),
            number("clamp", render.clamp, {0, 50}, kClampLimits),
            flag("transparent", render.transparent),
            number("exposure", render.exposure, {-6, 6}, kExposureLimits),
            choice("tone", kToneNames, render.tone),
            number("fog", render.fog, {0, 0.3F}, kFogLimits),
            choice("normals", kNormalsNames, render.normals),
            choice("filtering", kFilteringNames, render.filtering),
            choice("intersection", kIntersectionNames, render.intersection),
            choice("scheduler", kSchedulerNames, render.scheduler)};
}

class Branches {
public:
    explicit Branches(const Scene& scene) : scene_(scene) {}

    Branch at(std::string_view path) const {
        const std::vector<std::string> keys = splitPath(path);
        const bool isEntry = keys.size() > 1 && (keys[0] == "objects" || keys[0] == "lights" || keys[0] == "materials");
        Branch branch = isEntry ? ofEntry(keys[0], keys[1]) : ofTable(keys.at(0));
        for (const std::string& key : std::span(keys).subspan(isEntry ? 2 : 1)) {
            std::vector<Branch> inside = branch.inside();
            const auto found = std::ranges::find(inside, key, [](const Branch& each) { return each.property.name; });
            if (found == inside.end()) // A component, or a mistake that this names.
                return {propertyOf(scene_, scene_.find(path))};
            branch = std::move(*found);
        }
        return branch;
    }

    Property filled(Property property) const {
        if (property.kind != Kind::Floats || !property.numbers.empty())
            return property;
        Property numbers = propertyOf(scene_, scene_.find(property.path));
        numbers.name = std::move(property.name);
        numbers.doc = std::move(property.doc);
        numbers.typeKind = std::move(property.typeKind);
        return numbers;
    }

private:
    Branch ofTable(const std::string& table) const {
        if (table == "camera")
            return ofRecord(named(table, "", "", TypeKind::Camera), scene_.camera);
        if (table == "environment")
            return ofRecord(named(table, "", "", TypeKind::Environment), scene_.environment);
        if (table != "render")
            throw InputError(
                fmt::format("{}: name an object, a light, a material, 'camera', 'environment' or 'render'", table));
        return {{Kind::Struct, table, table}, [this] { return renderSettings(scene_.render); }};
    }

    Branch ofEntry(const std::string& table, const std::string& name) const {
        if (table == "objects")
            return ofObject(scene_.object(name));
        if (const auto light = std::ranges::find(scene_.lights, name, &Light::name);
            table == "lights" && light != scene_.lights.end())
            return ofRecord(named(name, table, "", TypeKind::Light), light->record);
        if (const auto material = std::ranges::find(scene_.materials, name, &NamedMaterial::name);
            table == "materials" && material != scene_.materials.end())
            return ofMaterial(named(name, table, "", TypeKind::Material), material->material, material->emission);
        throw InputError(fmt::format("{}: there is no '{}'", table, name));
    }

    Branch ofObject(const Object& object) const {
        Branch branch = ofRecord(named(object.name, "objects"), object.placement);
        branch.inside = [this, &object, placement = branch.inside, path = branch.property.path] {
            std::vector<Branch> all = placement();
            all.push_back(ofRecord(named("shape", path, "", TypeKind::Shape), object.shape));
            Property material = named("material", path, "", TypeKind::Material);
            if (!object.materialName.empty())
                material.path = joinPath("materials", object.materialName);
            all.push_back(ofMaterial(material, object.material, object.emission));
            return all;
        };
        return branch;
    }

    Branch ofMaterial(const Property& place, const Record& material, const std::optional<Record>& emission) const {
        Branch branch = ofRecord(place, material);
        if (emission)
            branch.inside = [this, fields = branch.inside, glow = *emission, path = place.path] {
                std::vector<Branch> all = fields();
                all.push_back(
                    ofRecord(named("emission", path, "The light that the surface gives off", TypeKind::Texture), glow));
                return all;
            };
        return branch;
    }

    Branch ofRecord(const Property& place, const Record& record) const {
        return ofStruct(place, *record.layout, record.word());
    }

    Branch ofStruct(Property place, const Layout& layout, uint32_t word) const {
        if (layout.isConstantTexture)
            return {place};
        place.kind = Kind::Struct;
        place.text = layout.sceneName;
        return {place, [this, &layout, word, path = place.path] {
                    std::vector<Branch> fields;
                    for (const Field& field : layout.fields)
                        if (!field.isLength)
                            fields.push_back(field.length == 0 ? ofElement(field.name, path, field, word + field.offset)
                                                               : ofArray(path, layout, field, word));
                    return fields;
                }};
    }

    Branch ofArray(const std::string& parent, const Layout& owner, const Field& field, uint32_t ownerWord) const {
        Property place = named(field.name, parent, field.doc);
        place.kind = Kind::Array;
        const Field* count = owner.field(field.lengthIn);
        const uint32_t used =
            count != nullptr ? static_cast<uint32_t>(scene_.parameters[ownerWord + count->offset]) : field.length;
        return {place, [this, &field, used, word = ownerWord + field.offset, path = place.path] {
                    std::vector<Branch> elements;
                    for (uint32_t i = 0; i < std::min(used, field.length); ++i)
                        elements.push_back(ofElement(std::to_string(i), path, field, word + i * field.stride()));
                    return elements;
                }};
    }

    Branch ofElement(const std::string& name, const std::string& parent, const Field& field, uint32_t word) const {
        if (field.kind == FieldKind::Struct)
            return ofStruct(named(name, parent, field.doc, kindOfInterface(field.constraint)), *field.layout, word);
        Property place = named(name, parent, field.doc);
        if (field.kind == FieldKind::Image) {
            const ImageUse& image = scene_.images[static_cast<size_t>(scene_.parameters[word])];
            place.kind = image.file.empty() ? Kind::Tensor : Kind::File;
            place.text =
                image.file.empty() ? shapeText(shapeOf(scene_, scene_.tensors[image.tensor])) : image.file.string();
        }
        if (field.kind == FieldKind::Triangles) {
            place.kind = Kind::Mesh;
            place.text = scene_.meshes[static_cast<size_t>(scene_.parameters[word])].name;
        }
        if (field.kind == FieldKind::Tensor) {
            const TensorUse& tensor = scene_.tensors[static_cast<size_t>(scene_.parameters[word])];
            place.kind = Kind::Tensor;
            place.text =
                shapeText(shapeOf(scene_, tensor)) + (tensor.file.empty() ? "" : " " + tensor.file.filename().string());
        }
        if (field.kind != FieldKind::Parts)
            return {place};
        place.kind = Kind::Parts;
        return {place, [this, &field, word, path = place.path] {
                    std::vector<Branch> parts;
                    for (const Record& part : scene_.partsAt(field, word))
                        parts.push_back(ofRecord(named(std::to_string(parts.size()), path, "", TypeKind::Shape), part));
                    return parts;
                }};
    }

    const Scene& scene_;
};

} // namespace

Property propertyOf(const Scene& scene, const Value& value) {
    const FieldKind kind = value.field->kind;
    return {.kind = kind == FieldKind::Float  ? Kind::Floats
                    : kind == FieldKind::Bool ? Kind::Flags
                                              : Kind::Integers,
            .name = splitPath(value.path).back(),
            .path = value.path,
            .doc = value.field->doc,
            .numbers = {scene.get(value).begin(), scene.get(value).end()},
            .range = endsOf(value.range),
            .limits = endsOf(value.limits),
            .isColor = value.isColor,
            .isNeverZero = value.isNeverZero};
}

Property propertyAt(const Scene& scene, std::string_view path) {
    const Branches branches(scene);
    return branches.filled(branches.at(path).property);
}

std::vector<Property> propertiesAt(const Scene& scene, std::string_view path) {
    const Branches branches(scene);
    std::vector<Property> properties;
    for (Branch& branch : branches.at(path).inside())
        properties.push_back(branches.filled(std::move(branch.property)));
    return properties;
}

SceneOutline outlineOfScene(const Scene& scene) {
    SceneOutline outline{.camera = scene.camera.layout->sceneName,
                         .environment = scene.hasEnvironment ? scene.environment.layout->sceneName : "",
                         .integrator = scene.render.integrator,
                         .duration = scene.animation ? scene.animation->duration : 0,
                         .comparison = scene.compare.value_or(Comparison{}),
                         .hasFit = scene.fit.has_value()};
    for (const Object& object : scene.objects)
        outline.objects.push_back({object.name, object.shape.layout->sceneName, object.materialName});
    for (const Light& light : scene.lights)
        outline.lights.push_back({light.name, light.record.layout->sceneName});
    std::ranges::transform(scene.materials, std::back_inserter(outline.materials), &NamedMaterial::name);
    if (scene.fit) {
        std::ranges::transform(scene.fit->parameters, std::back_inserter(outline.fitParameters), &Value::path);
        std::ranges::transform(scene.fit->views, std::back_inserter(outline.fitTargets), &FitView::image);
    }
    return outline;
}

} // namespace isograd
