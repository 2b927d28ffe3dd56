#include "live/editor.h"

#include "compiler/catalog.h"
#include "io/inputs.h"
#include "io/origin.h"
#include "io/read.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <algorithm>
#include <utility>

namespace isograd {
namespace {

Scene readWith(const Catalog& catalog, const SceneSource& source) {
    return readScene(source, [&](const std::vector<std::filesystem::path>&) { return catalog; });
}

/// All that a scene says, with its overrides and the arrangement of the default stage.
std::string wholeText(const Scene& scene) {
    Document document(scene);
    if (scene.isStaged && scene.hasObject("floor"))
        for (const char* path : {"objects.floor.position", "camera.position", "camera.target"})
            document.set(scene, scene.find(path));
    return document.text();
}

} // namespace

Editor::Editor(const Scene& scene)
    : file_(scene.file), catalog_(scene.catalog), text_(wholeText(scene)), savedText_(text_), scene_(read(text_)) {}

Scene Editor::read(const std::string& text, const std::vector<Override>& overrides) const {
    return readWith(*catalog_, {.file = file_, .text = text, .overrides = overrides});
}

Scene Editor::variant(const Override& override) const {
    return read(draggedDocument().text(), {override});
}

void Editor::drag(const std::string& path, const std::vector<float>& numbers) {
    const Value value = scene_.find(path);
    if (value.field->kind == FieldKind::Tensor)
        throw InputError(path + ": a tensor cannot be dragged");
    if (std::ranges::equal(scene_.get(value), numbers))
        return;
    scene_.set(value, numbers);
    draggedPaths_.insert(path);
    ++revision_;
}

void Editor::dragKey(const std::string& path, const std::string& value) {
    Document document = draggedDocument();
    document.set(path, value);
    show(read(document.text()));
    draggedText_ = document.text();
}

Document Editor::draggedDocument() const {
    Document document(draggedText_.value_or(text_), file_.string());
    for (const std::string& path : draggedPaths_)
        document.set(scene_, scene_.find(path));
    return document;
}

void Editor::commit() {
    if (!isDragging())
        return;
    try {
        push(read(draggedDocument().text()));
    } catch (...) {
        // Numbers that are valid one by one may not be so together, as for a camera at its own target.
        cancel();
        throw;
    }
}

void Editor::cancel() {
    if (isDragging())
        show(read(text_));
}

void Editor::apply(const std::function<void(Document&)>& change) {
    Document document = draggedDocument();
    change(document);
    push(read(document.text()));
}

void Editor::show(Scene scene) {
    scene_ = std::move(scene);
    draggedPaths_.clear();
    draggedText_.reset();
    ++revision_;
}

void Editor::push(Scene scene) {
    if (scene.origin->text != text_) {
        undoSteps_.push_back(spliceBetween(scene.origin->text, text_));
        redoSteps_.clear();
        text_ = scene.origin->text;
    }
    show(std::move(scene));
}

Editor::Splice Editor::spliceBetween(std::string_view from, std::string_view to) {
    const auto start = static_cast<size_t>(std::ranges::mismatch(from, to).in1 - from.begin());
    from.remove_prefix(start);
    to.remove_prefix(start);
    const auto end = std::mismatch(from.rbegin(), from.rend(), to.rbegin(), to.rend()).first - from.rbegin();
    from.remove_suffix(end);
    to.remove_suffix(end);
    return {start, from.size(), std::string(to)};
}

void Editor::step(std::vector<Splice>& from, std::vector<Splice>& to) {
    if (from.empty())
        return;
    const Splice& splice = from.back();
    show(read(std::string(text_).replace(splice.start, splice.length, splice.replacement)));
    to.push_back(spliceBetween(scene_.origin->text, text_));
    from.pop_back();
    text_ = scene_.origin->text;
}

void Editor::undo() {
    commit();
    step(undoSteps_, redoSteps_);
}

void Editor::redo() {
    commit();
    step(redoSteps_, undoSteps_);
}

void Editor::save(const std::filesystem::path& file) {
    if (lowercaseExtension(file) != ".toml")
        throw InputError(file.string() + ": a scene's name must end in .toml");
    commit();
    requireNotAnInput(file, filesUsedBy(scene_));
    Document document(text_, file_.string());
    document.rebase(scene_, file.parent_path());
    writeFile(file, document.text());
    if (document.text() != text_) {
        undoSteps_.clear();
        redoSteps_.clear();
    }
    savedText_ = text_ = document.text();
    if (std::exchange(file_, file) != file)
        show(read(text_));
}

void Editor::reload(const Scene& scene) {
    const bool hasSameModules = scene.modules == scene_.modules;
    Scene next = readWith(*scene.catalog, {.file = file_, .text = wholeText(scene)});
    catalog_ = scene.catalog;
    push(std::move(next));
    savedText_ = text_;
    if (!hasSameModules) {
        undoSteps_.clear();
        redoSteps_.clear();
    }
}

void Editor::retype(const std::shared_ptr<const Catalog>& catalog) {
    push(readWith(*catalog, {.file = file_, .text = draggedDocument().text()}));
    catalog_ = catalog;
}

} // namespace isograd
