#include "compiler/renaming.h"
#include "io/dataset.h"
#include "io/read_keys.h"
#include "io/read_tables.h"
#include "isograd/error.h"
#include "scene/path.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <set>

namespace isograd {
namespace {

constexpr uint32_t kMaxFitSteps = 10'000'000;

void readFitParameters(const Node& list, const Scene& scene, std::vector<Value>& parameters) {
    for (const Node& node : list.asArray()) {
        std::vector<Value> values = atPath(node, [&](const std::string& path) {
            splitPath(path); // "" would name the whole scene.
            return scene.valuesUnder(path);
        });
        // A table stands for all that can be fitted in it.
        if (values.size() != 1)
            std::erase_if(values, [](const Value& value) { return !value.differentiable; });
        if (values.empty())
            node.fail(fmt::format("{} holds no number that can be fitted", node.text));
        if (values[0].field->kind == FieldKind::Image)
            node.fail(fmt::format("{0} is a file, and only floats can be fitted, such as {0}.texels", values[0].path));
        if (values[0].field->kind == FieldKind::Triangles)
            node.fail(values[0].path + " is a mesh, and only floats can be fitted; a Grid can start `from` it");
        if (values[0].field->kind != FieldKind::Float && values[0].field->kind != FieldKind::Tensor)
            node.fail(fmt::format("{} is {}, and only floats can be fitted", values[0].path,
                                  values[0].field->kind == FieldKind::Bool ? "a boolean" : "an integer"));
        parameters.insert(parameters.end(), values.begin(), values.end());
    }

    // Objects that share a material name the same words. Two values are apart, or one lies within the other.
    std::vector<const Value*> widestFirst;
    widestFirst.reserve(parameters.size());
    for (const Value& value : parameters)
        widestFirst.push_back(&value);
    std::ranges::stable_sort(widestFirst, std::greater(), &Value::count);
    std::vector<bool> isNamed(scene.parameters.size());
    std::set<const Value*> repeats;
    for (const Value* value : widestFirst) {
        if (value->count == 0 || isNamed[value->word])
            repeats.insert(value);
        std::fill_n(isNamed.begin() + value->word, value->count, true);
    }
    std::vector<Value> distinct;
    for (const Value& value : parameters)
        if (!repeats.contains(&value))
            distinct.push_back(value);
    parameters = std::move(distinct);
}

FitSurface readFitSurface(const Node& table, Scene& scene) {
    const Node& target = table.require("target", R"("scan.ply")");
    if (table.find("views") != nullptr || table.find("dataset") != nullptr)
        target.fail("a fit has a target or pictures, not both");
    FitSurface surface{.file = readFileName(target, scene), .location = target.location()};
    const Node* object = table.find("object");
    const std::optional<std::string> name = object != nullptr ? std::optional(object->asString()) : std::nullopt;
    try {
        surface.held = isNameOfHeld(surface.file) ? MeshSources().mesh(surface.file) : nullptr;
        surface.objects = scene.chooseObjects(name, "fit");
    } catch (const InputError& error) {
        (object != nullptr ? *object : target).fail(error.what());
    }
    return surface;
}

/// What a fit to a target moves unless it is told.
std::vector<Value> shapesAndPoses(const Scene& scene, const std::vector<size_t>& objects) {
    std::vector<Value> values;
    for (const size_t index : objects)
        for (const char* key : {"shape", "position", "rotation"})
            std::ranges::copy_if(
                scene.valuesUnder(joinPath({"objects", scene.objects[index].name, key})), std::back_inserter(values),
                [](const Value& value) { return value.differentiable && value.field->kind == FieldKind::Float; });
    return values;
}

void readViewCamera(const Node& replacements, const Node* sceneCamera, RecordReader& records, const Scene& scene,
                    FitView& view) {
    // Copies keep their parents, so errors name the lines that the keys came from.
    Node merged = replacements;
    for (const Node& key : sceneCamera != nullptr ? std::span(sceneCamera->children) : std::span<const Node>())
        if (replacements.find(key.key) == nullptr)
            merged.children.push_back(key);
    view.camera = readCamera(&merged, merged, records, scene);
    if (view.camera.layout != scene.camera.layout)
        replacements.fail(
            fmt::format("a view's camera must be a {}, as the scene's is", withUsersNames(scene.camera.layout->name)));
    for (const Field& field : view.camera.layout->fields)
        for (uint32_t i = 0; replacements.find(field.name) == nullptr && i < field.words(); ++i)
            view.inheritedWords.push_back(field.offset + i);
}

/// The keys of a camera that stands where a photograph's did, and is aimed about as far as `focus`.
Node cameraKeysOf(const Photograph& photograph, glm::dvec3 focus, const Node& dataset) {
    Node table{.line = dataset.line, .key = dataset.key, .parent = dataset.parent};
    const auto number = [&](double value) {
        return Node{.kind = Node::Kind::Number, .line = dataset.line, .number = value, .parent = &dataset};
    };
    const auto vector = [&](const char* key, glm::dvec3 v) {
        table.children.push_back(
            {Node::Kind::Array, dataset.line, key, "", 0, {number(v.x), number(v.y), number(v.z)}, &dataset});
    };
    const double distance = glm::distance(photograph.position, focus);
    vector("position", photograph.position);
    vector("target", photograph.position - photograph.axes[2] * (distance > 0 ? distance : 1));
    vector("up", photograph.axes[1]);
    table.children.emplace_back(number(glm::degrees(2 * std::atan(photograph.lens.halfField().y)))).key = "fov";
    return table;
}

std::vector<Photograph> readPhotographs(const Node& dataset, Scene& scene) {
    try {
        return readDataset(readFileName(dataset, scene));
    } catch (const InputError& error) {
        dataset.fail(error.what());
    }
}

/// `held_out` names another data set, or lists indices into `photographs`, which then lose those.
std::vector<Photograph> takeHeldOut(const Node& heldOut, std::vector<Photograph>& photographs, Scene& scene) {
    if (heldOut.isString())
        return readPhotographs(heldOut, scene);
    if (!heldOut.isArray())
        heldOut.failKind(R"(a data set such as "transforms_test.json", or indices such as [0, 8])");
    std::set<size_t> indices;
    for (const Node& index : heldOut.children)
        indices.insert(index.asCount(0, static_cast<uint32_t>(photographs.size() - 1)));
    std::vector<Photograph> taken;
    std::vector<Photograph> kept;
    for (size_t i = 0; i < photographs.size(); ++i)
        (indices.contains(i) ? taken : kept).push_back(photographs[i]);
    photographs = std::move(kept);
    return taken;
}

void readDatasetViews(const Node& table, const Node* sceneCamera, RecordReader& records, Scene& scene,
                      FitSettings& fit) {
    const Node& dataset = table.require("dataset", R"("transforms.json")");
    std::vector<Photograph> photographs = readPhotographs(dataset, scene);
    const glm::dvec3 focus = focusOf(photographs);
    // `own` replaces keys of its camera.
    const auto viewOf = [&](const Photograph& photograph, const Node& source, const Node* own) {
        FitView view{.image = photograph.image,
                     .mask = photograph.mask,
                     .lens = photograph.lens,
                     .location = source.location() + ": " + photograph.image.filename().string()};
        Node keys = cameraKeysOf(photograph, focus, source);
        if (own != nullptr) {
            std::erase_if(keys.children, [&](const Node& key) { return own->find(key.key) != nullptr; });
            keys.children.insert(keys.children.end(), own->asTable().begin(), own->asTable().end());
        }
        readViewCamera(keys, sceneCamera, records, scene, view);
        return view;
    };
    if (const Node* heldOut = table.find("held_out"))
        for (const Photograph& photograph : takeHeldOut(*heldOut, photographs, scene))
            fit.heldOut.push_back(viewOf(photograph, *heldOut, nullptr));
    const Node* cameras = table.find("cameras");
    for (const Photograph& photograph : photographs)
        fit.views.push_back(viewOf(photograph, dataset,
                                   cameras != nullptr ? cameras->find(std::to_string(fit.views.size())) : nullptr));
}

} // namespace

void readFit(const Node& table, const Node* camera, RecordReader& records, Scene& scene) {
    table.asTable(
        {"parameters", "views", "dataset", "held_out", "cameras", "cut_out", "target", "object", "steps", "samples"});
    const Node* target = table.find("target");
    const Node& parameters = target != nullptr && table.find("parameters") == nullptr
                                 ? *target
                                 : table.require("parameters", R"(["objects.ball.position"])");
    FitSettings& fit = scene.fit.emplace(FitSettings{.location = parameters.location()});
    if (target != nullptr || table.find("object") != nullptr)
        fit.surface = readFitSurface(table, scene);
    if (const Node* steps = table.find("steps"))
        fit.steps = steps->asCount(0, kMaxFitSteps);
    if (const Node* samples = table.find("samples"))
        fit.samples = samples->asCount(1, kMaxSamples);

    const Node* views = table.find("views");
    if (views != nullptr && !views->isArray())
        views->failKind("a table for each view, headed [[fit.views]]");
    for (const Node& node : views != nullptr ? std::span(views->children) : std::span<const Node>()) {
        node.asTable({"image", "mask", "match", "camera"});
        // A mask alone is its own image, and gives an outline.
        const bool hasOnlyMask = node.find("image") == nullptr && node.find("mask") != nullptr;
        FitView view{.image = readFileName(node.require(hasOnlyMask ? "mask" : "image", R"("front.exr")"), scene),
                     .match = hasOnlyMask ? Match::Outline : Match::Both,
                     .camera = scene.camera,
                     .location = node.location()};
        if (const Node* mask = node.find("mask"))
            view.mask = hasOnlyMask ? view.image : readFileName(*mask, scene);
        readChoice(node, "match", std::array{"both", "colors", "outline"}, view.match);
        if (hasOnlyMask && view.match != Match::Outline)
            node.fail("a view with no image has no colours to match");
        if (const Node* replacements = node.find("camera"); replacements != nullptr && !replacements->asTable().empty())
            readViewCamera(*replacements, camera, records, scene, view);
        fit.views.push_back(std::move(view));
    }
    if (table.find("dataset") != nullptr || table.find("held_out") != nullptr)
        readDatasetViews(table, camera, records, scene, fit);
    if (const Node* cutOut = table.find("cut_out"))
        for (std::vector<FitView>* each : {&fit.views, &fit.heldOut})
            for (FitView& view : *each)
                view.isCutOut = cutOut->asNumber(FieldKind::Bool) != 0;
    if (const Node* cameras = table.find("cameras"))
        for (const Node& entry : cameras->asTable())
            if (const auto index = arrayIndex(entry.key);
                !index || *index >= fit.views.size() || !fit.views[*index].lens)
                entry.failKey(fmt::format("'{}' is not the index of a view of the dataset", entry.key));
    // A view's camera can be fitted too, so the views come first.
    fit.areParametersImplied = &parameters == target;
    if (&parameters != target)
        readFitParameters(parameters, scene, fit.parameters);
    else
        fit.parameters = shapesAndPoses(scene, fit.surface->objects);
}

} // namespace isograd
