#include "scene/scene.h"

#include "base/hash.h"
#include "compiler/catalog.h"
#include "isograd/error.h"
#include "scene/path.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

namespace isograd {
namespace {

/// A record's type and numbers, with its parts in place of the offsets that lead to them.
void serialize(const Scene& scene, const Layout& layout, uint32_t word, std::string& bytes) {
    for (const Field& field : layout.fields) {
        if (field.isOffAtZero) {
            const auto numbers = std::span(scene.parameters).subspan(word + field.offset, field.words());
            if (std::ranges::all_of(numbers, [](float number) { return number == 0; }))
                continue;
            bytes += field.name;
        }
        for (uint32_t i = 0; i < std::max(field.length, 1U); ++i) {
            const uint32_t at = word + field.offset + i * field.stride();
            if (field.kind == FieldKind::Struct) {
                serialize(scene, *field.layout, at, bytes);
            } else if (field.kind == FieldKind::Parts) {
                for (const Record& part : scene.partsAt(field, at))
                    bytes += fmt::format("{:x},", scene.hash(part));
                bytes += ';';
            } else if (field.kind == FieldKind::Tensor) {
                bytes += fmt::format("{:x};", hashOf(scene, scene.tensors[static_cast<size_t>(scene.parameters[at])]));
            } else if (field.kind == FieldKind::Triangles) {
                bytes += scene.meshes[static_cast<size_t>(scene.parameters[at])].data->hash;
            } else {
                bytes.append(reinterpret_cast<const char*>(&scene.parameters[at]), field.components * sizeof(float));
            }
            if (field.kind == FieldKind::Image) {
                const TensorUse& texels = scene.tensors[scene.images[static_cast<size_t>(scene.parameters[at])].tensor];
                bytes += texels.isImageFile() ? "" : fmt::format("{:x};", hashOf(scene, texels));
            }
        }
    }
}

std::string locateEntry(const Scene& scene, uint32_t line, std::string_view table, std::string_view name) {
    return fmt::format("{}{}: {}", scene.name(), line == 0 ? "" : fmt::format(":{}", line), joinPath(table, name));
}

} // namespace

std::span<const float> Scene::get(const Value& value) const {
    return std::span(parameters).subspan(value.word, value.count);
}

glm::vec3 Scene::getFloat3(const Record& record, std::string_view field) const {
    assert(record.layout->field(field) != nullptr);
    const uint32_t word = record.word() + record.layout->field(field)->offset;
    return {parameters[word], parameters[word + 1], parameters[word + 2]};
}

float Scene::getFloat(const Record& record, std::string_view field) const {
    assert(record.layout->field(field) != nullptr);
    return parameters[record.word() + record.layout->field(field)->offset];
}

size_t Scene::tensorIndex(const Value& value) const {
    if (value.field->kind != FieldKind::Tensor)
        throw InputError(fmt::format("{}: is no tensor", value.path));
    const auto index = static_cast<size_t>(parameters[value.word]);
    return value.field == &texelsField() ? images[index].tensor : index;
}

std::vector<Value> Scene::tensorValues() const {
    std::vector<Value> found;
    for (const Value& value : valuesUnder("")) {
        if (value.field->kind == FieldKind::Tensor)
            found.push_back(value);
        else if (value.field->kind == FieldKind::Image)
            found.push_back(find(joinPath(value.path, texelsField().name)));
    }
    return found;
}

std::vector<Value> Scene::namesOfTensor(const Value& value) const {
    std::vector<Value> names = tensorValues();
    std::erase_if(names, [&](const Value& other) { return tensorIndex(other) != tensorIndex(value); });
    return names;
}

void Scene::set(const Value& value, const std::vector<float>& numbers) {
    if (value.field->kind == FieldKind::Tensor) {
        TensorUse& tensor = tensors[tensorIndex(value)];
        const std::vector<size_t> shape = shapeOf(*this, tensor);
        tensor.give({shape, numbers.size() == 1 ? std::vector(entryCount(shape), numbers[0]) : numbers}, value.path);
        return;
    }
    if (value.field->kind == FieldKind::Image)
        throw InputError(fmt::format("{0}: is an image, not a number; its texels are {0}.texels", value.path));
    if (value.field->kind == FieldKind::Triangles)
        throw InputError(value.path + ": is a mesh, not a number");
    if (numbers.size() != 1 && numbers.size() != value.count)
        throw InputError(fmt::format("{}: takes {} numbers, not {}", value.path, value.count, numbers.size()));
    for (const float number : numbers) {
        if (const std::string reason = whyInvalid(number, value.field->kind, value.limits); !reason.empty())
            throw InputError(fmt::format("{}: {}", value.path, reason));
        if (value.isNeverZero && !std::isnormal(number))
            throw InputError(fmt::format("{}: must not be zero", value.path));
    }
    for (uint32_t i = 0; i < value.count; ++i)
        parameters[value.word + i] = numbers[i % numbers.size()];

    if (fit && value.word >= camera.word() && value.word < camera.word() + camera.layout->words)
        for (const std::vector<FitView>* views : {&fit->views, &fit->heldOut})
            for (const FitView& view : *views)
                for (const uint32_t word : view.inheritedWords)
                    parameters[view.camera.word() + word] = parameters[camera.word() + word];
}

void Scene::setTime(float time) {
    if (!std::isfinite(time))
        throw InputError("the time must be a finite number of seconds");
    if (!animation)
        return;
    if (!animation->clash.empty())
        throw InputError(animation->clash);
    for (const Track& track : animation->tracks) {
        std::vector<float> numbers = std::visit([&](const auto& motion) { return motion.at(time); }, track.motion);
        const Value* value = std::get_if<Value>(&track.target);
        if (value == nullptr) {
            render.*std::get<float RenderSettings::*>(track.target) = numbers[0];
            continue;
        }
        if (value->field->kind != FieldKind::Float)
            std::ranges::transform(numbers, numbers.begin(), [](float number) { return std::round(number); });
        set(*value, numbers);
    }
}

std::vector<Record> Scene::partsAt(const Field& field, uint32_t word) const {
    const auto whole = [&](uint32_t at) { return static_cast<uint32_t>(parameters[at]); };
    std::vector<Record> parts(whole(word));
    for (uint32_t i = 0; i < parts.size(); ++i) {
        const uint32_t entry = (whole(word + 1) + i) * kWordsPerQuad;
        parts[i] = {field.layout->arguments[whole(entry)], whole(entry + 1), whole(entry)};
    }
    return parts;
}

uint64_t Scene::hash(const Record& record) const {
    std::string bytes = record.layout->name + ':';
    serialize(*this, *record.layout, record.word(), bytes);
    return hash64(bytes);
}

std::vector<size_t> Scene::chooseObjects(const std::optional<std::string>& objectName, std::string_view verb) const {
    if (objectName)
        return {static_cast<size_t>(&object(*objectName) - objects.data())};
    if (isStaged && hasObject("subject"))
        return chooseObjects("subject", verb);
    if (objects.empty())
        throw InputError(fmt::format("{}: the scene has no objects to {}", name(), verb));
    std::vector<size_t> all(objects.size());
    std::iota(all.begin(), all.end(), 0);
    std::erase_if(all, [&](size_t i) { return isStaged && objects[i].name == "floor"; });
    return all;
}

bool Scene::hasObject(std::string_view name) const {
    return std::ranges::count(objects, name, &Object::name) > 0;
}

bool Scene::isMesh(const Layout& shape) const {
    return catalog->findBySlangName(shape.structName)->attribute("MadeOfTriangles") != nullptr;
}

bool Scene::isShader(const Layout& shape) const {
    return !shape.isParts() && catalog->findBySlangName(shape.structName)->attribute("FromShader") != nullptr;
}

bool Scene::hasMeshObjects() const {
    return std::ranges::any_of(shapeTypes, [&](const Layout* type) { return isMesh(*type); });
}

bool Scene::mayBeSteep(const Layout& type) const {
    const TypeInfo* info = type.isParts() ? nullptr : catalog->findBySlangName(type.structName);
    return (info != nullptr && (info->isUser || info->attribute("MayBeSteep") != nullptr)) ||
           std::ranges::any_of(type.arguments, [&](const Layout* operand) { return mayBeSteep(*operand); });
}

bool Scene::hasMedium(const Layout& material) const {
    return catalog->findBySlangName(material.structName)->declares("medium");
}

bool Scene::hasMedia() const {
    return std::ranges::any_of(materialTypes, [&](const Layout* type) { return hasMedium(*type); });
}

bool Scene::hasMirrors() const {
    return std::ranges::any_of(materialTypes, [&](const Layout* type) {
        return catalog->findBySlangName(type->structName)->attribute("NoMirror") == nullptr;
    });
}

bool Scene::mayHaveCaustics() const {
    return render.caustics && hasMirrors() && !(lights.empty() && emissionTypes.empty());
}

std::string Scene::locate(const Object& object) const {
    return locateEntry(*this, object.line, "objects", object.name);
}

std::string Scene::name() const {
    return file.string() + (isStaged ? " (on the default stage)" : "");
}

} // namespace isograd
