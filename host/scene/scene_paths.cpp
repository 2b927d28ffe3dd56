// The members of Scene that go between paths and numbers.

#include "base/text.h"
#include "isograd/error.h"
#include "scene/path.h"
#include "scene/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <limits>

namespace isograd {
namespace {

/// Where a path has led so far: to numbers, or to something with named places in it.
struct Place {
    /// Always has the path. Its `field` is set if the place holds numbers.
    Value value;
    /// What to call it when it lacks a name, as in "Sphere has no field".
    std::string lacks;
    /// Calls back with the name of each place in it, and a way to go there.
    using Visit = std::function<void(const std::string& name, const std::function<Place()>& enter)>;
    std::function<void(const Visit&)> forEach;
};

class Places {
public:
    /// A listing of the whole scene gives shared numbers once.
    Places(const Scene& scene, bool skipsShared) : scene_(scene), skipsShared_(skipsShared) {}

    Place root() const {
        return {{}, "a scene has no numbers under", [this](const Place::Visit& visit) {
                    visit("camera", [&] { return ofRecord(scene_.camera, "camera"); });
                    visit("environment", [&] { return ofRecord(scene_.environment, "environment"); });
                    visit("lights", [&] { return ofTable(scene_.lights, "lights", "there is no light"); });
                    visit("materials", [&] { return ofTable(scene_.materials, "materials", "there is no material"); });
                    visit("objects", [&] { return ofTable(scene_.objects, "objects", "there is no object"); });
                    if (scene_.fit)
                        visit("fit", [&] { return ofFit(); });
                }};
    }

    Place ofRecord(const Record& record, const std::string& path) const {
        return ofStruct(*record.layout, {.path = path, .word = record.word()});
    }

private:
    template <typename Entry>
    Place ofTable(const std::vector<Entry>& entries, const std::string& path, const std::string& lacks) const {
        return {{.path = path}, lacks, [this, &entries, path](const Place::Visit& visit) {
                    for (const Entry& entry : entries)
                        visit(entry.name, [&] { return ofEntry(entry, joinPath(path, entry.name)); });
                }};
    }

    Place ofEntry(const Light& light, const std::string& path) const { return ofRecord(light.record, path); }

    Place ofEntry(const NamedMaterial& material, const std::string& path) const {
        Place place = ofRecord(material.material, path);
        place.forEach = [this, fields = place.forEach, emission = material.emission, path](const Place::Visit& visit) {
            fields(visit);
            if (emission)
                visit("emission", [&] {
                    return ofStruct(*emission->layout, {.path = path + ".emission",
                                                        .word = emission->word(),
                                                        .range = Interval{0, kBrightEmission},
                                                        .limits = Interval{0, std::numeric_limits<float>::max()}});
                });
        };
        return place;
    }

    Place ofEntry(const Object& object, const std::string& path) const {
        return {{.path = path}, "an object has no key", [this, &object, path](const Place::Visit& visit) {
                    for (const Field& field : object.placement.layout->fields)
                        visit(field.name, [&] {
                            return ofField(
                                *object.placement.layout, field,
                                {.path = path, .word = object.placement.word(), .isNeverZero = field.name == "scale"});
                        });
                    visit("shape", [&] { return ofRecord(object.shape, path + ".shape"); });
                    if (!skipsShared_ || object.materialName.empty())
                        visit("material", [&] {
                            return ofEntry(NamedMaterial{"", object.material, object.emission}, path + ".material");
                        });
                }};
    }

    static Place only(const std::string& path, const std::string& name, const Place& inner) {
        return {{.path = path}, "there are no numbers under", [=](const Place::Visit& visit) {
                    visit(name, [&] { return inner; });
                }};
    }

    Place ofFit() const {
        return only("fit", "views",
                    {{.path = "fit.views"}, "there is no view", [this](const Place::Visit& visit) {
                         for (size_t i = 0; scene_.fit && i < scene_.fit->views.size(); ++i) {
                             const Record& camera = scene_.fit->views[i].camera;
                             const std::string path = fmt::format("fit.views.{}", i);
                             const bool isShared = camera.quad == scene_.camera.quad;
                             if (!isShared || !skipsShared_)
                                 visit(std::to_string(i), [&] {
                                     return only(path, "camera",
                                                 ofRecord(camera, isShared ? "camera" : path + ".camera"));
                                 });
                         }
                     }});
    }

    /// `at` has the struct's path and first word, and what the field that holds it passes down.
    Place ofStruct(const Layout& layout, const Value& at) const {
        if (!layout.isConstantTexture)
            return {
                {.path = at.path}, layout.sceneName + " has no field", [this, &layout, at](const Place::Visit& visit) {
                    for (const Field& field : layout.fields)
                        visit(field.name, [&] {
                            return ofField(layout, field,
                                           {.path = at.path, .word = at.word, .differentiable = at.differentiable});
                        });
                }};

        Value constant = ofField(layout, layout.fields.front(), at).value;
        constant.path = at.path;
        constant.range = at.range ? at.range : constant.range;
        constant.limits = at.limits ? at.limits : constant.limits;
        constant.isColor = constant.count == 3;
        // A constant that is written as a table has the path of its field too.
        Place place = ofNumbers(constant);
        place.forEach = [components = place.forEach, alias = place](const Place::Visit& visit) {
            components(visit);
            visit(alias.value.field->name, [&] { return alias; });
        };
        return place;
    }

    Place ofField(const Layout& layout, const Field& field, const Value& owner) const {
        Value value{joinPath(owner.path, field.name),
                    owner.word + field.offset,
                    field.stride(),
                    &field,
                    field.range,
                    field.limits,
                    owner.differentiable && field.differentiable,
                    field.isColor,
                    owner.isNeverZero};
        if (field.length == 0)
            return ofElement(value, owner.differentiable);

        uint32_t length = field.length;
        if (const Field* count = layout.field(field.lengthIn))
            length = static_cast<uint32_t>(
                std::clamp(scene_.parameters[owner.word + count->offset], 0.0F, static_cast<float>(length)));
        Place array{{.path = value.path},
                    fmt::format("an array of {}, counted from 0, has no", length),
                    [this, value, length, isLive = owner.differentiable](const Place::Visit& visit) {
                        for (uint32_t i = 0; i < length; ++i)
                            visit(std::to_string(i), [&] {
                                return ofElement(slice(value, std::to_string(i), i * value.count, value.count), isLive);
                            });
                    }};
        if (field.layout == nullptr) {
            array.value = value;
            array.value.count *= length;
        }
        return array;
    }

    Place ofElement(const Value& value, bool isOwnerDifferentiable) const {
        if (value.field->kind == FieldKind::Image)
            return ofImage(value, isOwnerDifferentiable);
        if (value.field->kind == FieldKind::Struct)
            return ofStruct(*value.field->layout, value);
        if (value.field->kind != FieldKind::Parts)
            return ofNumbers(value);
        const std::string lacks =
            fmt::format("a list of {} parts, counted from 0, has no", scene_.parameters[value.word]);
        return {{.path = value.path}, lacks, [this, value](const Place::Visit& visit) {
                    const std::vector<Record> parts = scene_.partsAt(*value.field, value.word);
                    for (size_t i = 0; i < parts.size(); ++i)
                        visit(std::to_string(i), [&] {
                            return ofStruct(*parts[i].layout, {.path = fmt::format("{}.{}", value.path, i),
                                                               .word = parts[i].word(),
                                                               .differentiable = value.differentiable});
                        });
                }};
    }

    /// A listing stops at the image, so a table never stands for texels.
    static Place ofImage(const Value& image, bool differentiable) {
        const Field& field = texelsField();
        const Value texels{joinPath(image.path, field.name), image.word, 1, &field, {}, field.limits, differentiable};
        return {image, "an image has no",
                [texels](const Place::Visit& visit) { visit(texels.field->name, [&] { return ofNumbers(texels); }); }};
    }

    static Place ofNumbers(const Value& value) {
        return {value,
                value.count == 1 ? "one number has no" : fmt::format("a vector of {} has no component", value.count),
                [value](const Place::Visit& visit) {
                    for (const std::string_view names : {"xyzw", "rgba", "0123"})
                        for (uint32_t i = 0; value.count > 1 && i < value.count; ++i)
                            visit({names[i]}, [&] { return ofNumbers(slice(value, {"xyzw"[i]}, i, 1)); });
                }};
    }

    static Value slice(Value value, const std::string& key, uint32_t offset, uint32_t count) {
        value.path += '.' + key;
        value.word += offset;
        value.count = count;
        return value;
    }

    /// The end of an emission's slider.
    static constexpr float kBrightEmission = 20;

    const Scene& scene_;
    bool skipsShared_;
};

std::vector<std::string> namesIn(const Place& place) {
    std::vector<std::string> names;
    place.forEach([&](const std::string& name, const auto&) { names.push_back(name); });
    return names;
}

Place follow(Place place, std::string_view path) {
    for (const std::string& key : splitPath(path)) {
        std::optional<Place> next;
        place.forEach([&](const std::string& name, const std::function<Place()>& enter) {
            if (name == key)
                next = enter();
        });
        if (!next) {
            const std::vector<std::string> names = namesIn(place);
            const bool isList = !names.empty() && names[0] == "0";
            throw InputError(fmt::format("{}: {} '{}'{}", place.value.path.empty() ? path : place.value.path,
                                         place.lacks, key, isList ? "" : didYouMean(key, names)));
        }
        place = std::move(*next);
    }
    return place;
}

void collect(const Place& place, std::vector<Value>& values) {
    if (place.value.field != nullptr) {
        values.push_back(place.value);
        return;
    }
    place.forEach([&](const std::string&, const std::function<Place()>& enter) {
        const Place inner = enter();
        if (inner.value.field == nullptr || !inner.value.field->isLength)
            collect(inner, values);
    });
}

} // namespace

Value Scene::find(std::string_view path) const {
    const Places places(*this, false);
    const Place place = follow(places.root(), path);
    if (place.value.field == nullptr) {
        std::vector<Value> values;
        collect(place, values);
        throw InputError(fmt::format("{}: this is a table, not a number{}", path,
                                     values.empty() ? "" : "; name one in it, such as " + values[0].path));
    }
    return place.value;
}

std::vector<Value> Scene::valuesUnder(std::string_view path) const {
    const Places places(*this, path.empty());
    std::vector<Value> values;
    collect(path.empty() ? places.root() : follow(places.root(), path), values);
    return values;
}

std::vector<Value> Scene::valuesOf(const Record& record, const std::string& path) const {
    const Places places(*this, false);
    std::vector<Value> values;
    collect(places.ofRecord(record, path), values);
    return values;
}

const Object& Scene::object(std::string_view name) const {
    std::vector<std::string> names;
    if (const auto found = std::ranges::find(objects, name, &Object::name); found != objects.end())
        return *found;
    names.reserve(objects.size());
    for (const Object& other : objects)
        names.push_back(other.name);
    throw InputError(fmt::format("{}: there is no object '{}'{}", this->name(), name, didYouMean(name, names)));
}

} // namespace isograd
