#include "api/boundary.h"
#include "api/editor_state.h"
#include "base/text.h"
#include "base/vectors.h"
#include "io/description.h"
#include "io/load.h"
#include "io/tensor_files.h"
#include "live/camera_pose.h"
#include "live/edits.h"
#include "live/properties.h"
#include "scene/path.h"
#include "scene/schema.h"

namespace isograd {
namespace {

TypeKind kindNamed(const std::string& name) {
    std::vector<std::string> names;
    for (const auto& [interface, kind] : kInterfaces)
        if (names.emplace_back(kindName(kind)) == name)
            return kind;
    throw InputError("there is no kind of type '" + name + "'" + didYouMean(name, names));
}

const TypeInfo& typeIn(const Scene& scene, const TypeDescription& type) {
    if (const TypeInfo* found = scene.catalog->find(type.structName))
        return *found;
    throw InputError(scene.name() + ": its modules have no type '" + type.structName + "'");
}

} // namespace

std::string pathOf(const SceneItem& item) {
    return itemPath(item);
}

SceneEditor::SceneEditor(std::shared_ptr<State> state) : state_(std::move(state)) {}

SceneEditor::SceneEditor(const Engine& engine, const SceneSource& source) : state_(std::make_shared<State>()) {
    state_->editor =
        guarded([&] { return std::make_shared<Editor>(loadScene(EngineAccess::context(engine)->compiler(), source)); });
}

const std::string& SceneEditor::text() const {
    return state_->editor->text();
}

std::optional<std::string> SceneEditor::text(const std::string& path) const {
    return guarded([&] { return Document(text()).get(path); });
}

const SceneOutline& SceneEditor::outline() const {
    const Scene& scene = state_->editor->scene();
    if (state_->outlined != scene.origin) {
        state_->outline = outlineOfScene(scene);
        state_->outlined = scene.origin;
    }
    return state_->outline;
}

bool SceneEditor::contains(const SceneItem& item) const {
    return isograd::contains(state_->editor->scene(), item);
}

Property SceneEditor::property(const std::string& path) const {
    return guarded([&] { return propertyAt(state_->editor->scene(), path); });
}

std::vector<Property> SceneEditor::properties(const std::string& path) const {
    return guarded([&] { return propertiesAt(state_->editor->scene(), path); });
}

std::vector<TypeDescription> SceneEditor::types(const std::string& kind) const {
    const Catalog& catalog = *state_->editor->scene().catalog;
    std::vector<TypeDescription> described;
    for (const TypeInfo* type : choosableTypes(catalog, kindNamed(kind)))
        described.push_back(describeType(catalog, *type));
    return described;
}

std::string SceneEditor::exampleOf(const TypeDescription& type, const std::string& image) const {
    const Scene& scene = state_->editor->scene();
    return guarded([&] { return exampleValue(*scene.catalog, typeIn(scene, type), image); });
}

void SceneEditor::drag(const std::string& path, const std::vector<float>& numbers) {
    guarded([&] {
        if (!path.starts_with("render."))
            return state_->editor->drag(path, numbers);
        const bool isFlag = propertyAt(state_->editor->scene(), path).kind == Property::Kind::Flags;
        state_->editor->dragKey(path, formatNumbers(numbers, isFlag ? FieldKind::Bool : FieldKind::Float));
    });
}

void SceneEditor::commit() {
    guarded([&] { state_->editor->commit(); });
}

void SceneEditor::set(const std::string& path, const std::string& toml) {
    guarded([&] { state_->editor->apply([&](Document& document) { document.set(path, toml); }); });
}

void SceneEditor::remove(const std::string& path) {
    guarded([&] { state_->editor->apply([&](Document& document) { document.remove(path); }); });
}

void SceneEditor::changeType(const std::string& path, const TypeDescription& type, const std::string& image) {
    guarded([&] { isograd::changeType(*state_->editor, path, typeIn(state_->editor->scene(), type), image); });
}

void SceneEditor::apply(const Overlay& numbers, const TensorOverlay& tensors) {
    guarded([&] {
        Scene changed = state_->editor->scene();
        state_->editor->apply([&](Document& document) {
            for (const auto& [path, number] : numbers) {
                changed.set(path, {number});
                document.set(changed, changed.find(path));
            }
            for (const auto& [path, values] : tensors) {
                changed.tensors[changed.tensorIndex(changed.find(path))].give(*values, path);
                storeTensor(document, changed.file, changed, path);
            }
        });
    });
}

void SceneEditor::setCamera(const CameraPose& pose) {
    guarded([&] {
        Scene moved = state_->editor->scene();
        state_->editor->apply([&](Document& document) {
            for (const auto& [path, numbers] : cameraFieldsOf(pose)) {
                moved.set(path, numbers);
                document.set(moved, moved.find(path));
            }
        });
    });
}

SceneItem SceneEditor::addObject(const std::string& shape, const Float3& position, float scale) {
    return guarded([&] { return isograd::addObject(*state_->editor, shape, toVec3(position), scale); });
}

SceneItem SceneEditor::addLight(const std::string& light) {
    return guarded([&] { return isograd::addLight(*state_->editor, light); });
}

SceneItem SceneEditor::duplicate(const SceneItem& item, const Float3& offset) {
    return guarded([&] { return isograd::duplicate(*state_->editor, item, toVec3(offset)); });
}

void SceneEditor::removeItem(const SceneItem& item) {
    guarded([&] { isograd::remove(*state_->editor, item); });
}

bool SceneEditor::canUndo() const {
    return state_->editor->canUndo();
}

bool SceneEditor::canRedo() const {
    return state_->editor->canRedo();
}

void SceneEditor::undo() {
    guarded([&] { state_->editor->undo(); });
}

void SceneEditor::redo() {
    guarded([&] { state_->editor->redo(); });
}

bool SceneEditor::hasUnsavedEdits() const {
    return state_->editor->hasUnsavedEdits();
}

void SceneEditor::save(const std::filesystem::path& file) {
    guarded([&] { state_->editor->save(file); });
}

} // namespace isograd
