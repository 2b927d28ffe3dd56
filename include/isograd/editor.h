#pragma once

#include "isograd/outline.h"
#include "isograd/scene_source.h"
#include "isograd/types.h"
#include "isograd/view_settings.h"

namespace isograd {

/// A scene's file that is being edited, with undo. Its comments and layout stay. It needs no device.
///
///     isograd::SceneEditor editor(engine, {"ball.toml"});
///     editor.drag("objects.ball.position", {0, 1, 0});    // Any number of times while the mouse is down.
///     editor.commit();                                    // One step to undo.
///     editor.save("ball.toml");
///
/// Every other change is one step too. One that fails throws an InputError and leaves everything as it was.
/// Copies edit the same scene.
class SceneEditor {
public:
    /// The source's overrides become part of the text.
    SceneEditor(const Engine& engine, const SceneSource& source);

    /// As of the last step.
    const std::string& text() const;
    /// What that text says at a path, as TOML.
    std::optional<std::string> text(const std::string& path) const;

    /// It lasts until the next change other than a drag of numbers.
    const SceneOutline& outline() const;
    bool contains(const SceneItem& item) const;
    /// With the numbers of a drag that is under way.
    Property property(const std::string& path) const;
    /// The fields, elements or parts at a path. Those of an object end with "shape" and "material", and those of a
    /// material that glows with "emission".
    std::vector<Property> properties(const std::string& path) const;

    /// The types of a kind, such as "shape", that the scene can use, with the user's first.
    std::vector<TypeDescription> types(const std::string& kind) const;
    /// A table that is a value of the type, as TOML. Fields of the types "file" and "mesh" get `image`.
    std::string exampleOf(const TypeDescription& type, const std::string& image = {}) const;

    /// Changes numbers, and leaves the text for `commit`.
    void drag(const std::string& path, const std::vector<float>& numbers);
    void commit();

    /// Replaces or adds any key. The index one past an array's end appends to it.
    void set(const std::string& path, const std::string& toml);
    void remove(const std::string& path);
    /// Fields that both types have keep their values.
    void changeType(const std::string& path, const TypeDescription& type, const std::string& image = {});
    /// Sets numbers and tensors, as a fit gives them. Each tensor goes into a new file beside the scene's, at once.
    void apply(const Overlay& numbers, const TensorOverlay& tensors);
    void setCamera(const CameraPose& pose);

    /// These take a table in TOML, and choose a name that is free.
    SceneItem addObject(const std::string& shape, const Float3& position, float scale = 1);
    SceneItem addLight(const std::string& light);
    /// An object's copy stands `offset` away from it.
    SceneItem duplicate(const SceneItem& item, const Float3& offset = {});
    /// Removes the animation's tracks and the fit's parameters that name the item too.
    void removeItem(const SceneItem& item);

    bool canUndo() const;
    bool canRedo() const;
    void undo();
    void redo();

    bool hasUnsavedEdits() const;
    /// Relative file names are rewritten for another folder, and the steps before that can no longer be undone.
    void save(const std::filesystem::path& file);

private:
    friend class FitRun;
    friend class LiveView;

    struct State;
    explicit SceneEditor(std::shared_ptr<State> state);

    std::shared_ptr<State> state_;
};

} // namespace isograd
