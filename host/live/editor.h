#pragma once

#include "io/document.h"
#include "isograd/scene_source.h"
#include "scene/scene.h"

#include <functional>
#include <set>

namespace isograd {

/// A scene that is being edited. The TOML text is the truth, and the scene is always what that text loads as. It needs
/// no window, device or compiler: the types are those of the catalog that came with the scene.
///
/// A change that fails throws an InputError and leaves everything as it was. References into `scene()` last until the
/// next call that is not const, except for `drag`.
///
///     editor.drag("objects.ball.position", {0, 1, 0});    // Any number of times while the mouse is down.
///     editor.commit();                                    // One step to undo.
class Editor {
public:
    /// The scene's overrides become part of the text.
    explicit Editor(const Scene& scene);

    /// With the numbers of a drag that is under way.
    const Scene& scene() const { return scene_; }
    /// Without them.
    const std::string& text() const { return text_; }
    /// Rises whenever `scene()` changes.
    uint64_t revision() const { return revision_; }
    /// The scene as it would be with one key replaced.
    Scene variant(const Override& override) const;

    /// Changes numbers of the scene, and leaves the text for `commit`.
    void drag(const std::string& path, const std::vector<float>& numbers);
    /// The same for a key that is not among the scene's numbers, such as `render.fog`.
    void dragKey(const std::string& path, const std::string& value);
    void commit();
    /// Forgets what has been dragged since the last commit.
    void cancel();

    /// Makes one step of any number of changes to the text.
    void apply(const std::function<void(Document&)>& change);

    bool canUndo() const { return !undoSteps_.empty() || isDragging(); }
    bool canRedo() const { return !redoSteps_.empty(); }
    void undo();
    void redo();

    bool hasUnsavedEdits() const { return text_ != savedText_ || isDragging(); }
    /// For when the file no longer holds what was last saved.
    void markUnsaved() { savedText_.reset(); }
    /// Relative file names are rewritten for another folder, and the steps before that can no longer be undone.
    void save(const std::filesystem::path& file);

    /// Takes the text of a scene that was read again, as a step that can be undone if its modules are the same.
    void reload(const Scene& scene);
    /// Takes the types of modules that have changed.
    void retype(const std::shared_ptr<const Catalog>& catalog);

private:
    /// Turns one text into another. The history holds these, so that it stays small however long the file is.
    struct Splice {
        size_t start = 0;
        size_t length = 0;
        std::string replacement;
    };

    static Splice spliceBetween(std::string_view from, std::string_view to);

    bool isDragging() const { return !draggedPaths_.empty() || draggedText_; }
    Document draggedDocument() const;
    Scene read(const std::string& text, const std::vector<Override>& overrides = {}) const;
    void show(Scene scene);
    void push(Scene scene);
    void step(std::vector<Splice>& from, std::vector<Splice>& to);

    std::filesystem::path file_;
    std::shared_ptr<const Catalog> catalog_;
    std::string text_;
    std::optional<std::string> savedText_;
    Scene scene_;
    uint64_t revision_ = 0;
    std::set<std::string> draggedPaths_;
    std::optional<std::string> draggedText_;
    std::vector<Splice> undoSteps_;
    std::vector<Splice> redoSteps_;
};

} // namespace isograd
