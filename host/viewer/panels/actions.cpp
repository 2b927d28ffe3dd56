#include "viewer/panels/actions.h"

#include "viewer/window/input.h"

#include <fmt/core.h>
#include <imgui.h>

#include <map>

namespace isograd {
namespace {

using Actions = std::vector<Action>;

Action grouped(Action action) {
    action.startsGroup = true;
    return action;
}

Application::Task toggling(bool& flag) {
    return [&flag] { flag = !flag; };
}

Actions fileActions(Application& app) {
    const auto askToOpen = [&app] {
        app.fileQuestion = {"Open a scene or a shader",
                            {".toml", ".slang", ".glsl", ".frag", ".json", ".obj", ".ply", ".stl", ".gltf", ".glb"},
                            app.files().file.parent_path() / "",
                            false,
                            [&app](const std::filesystem::path& file) { app.open(file, false); }};
    };
    const bool hasScene = app.editor() != nullptr;
    return {{"File", "Open...", "Ctrl+O", [&app, askToOpen] { app.leave(askToOpen); }},
            grouped({"File", "Save", "Ctrl+S", [&] { app.save(false); }, hasScene}),
            {"File", "Save as...", "Ctrl+Shift+S", [&] { app.save(true); }, hasScene},
            {"File", "Save a screenshot", "F12", [&] { app.saveScreenshot(); }},
            grouped({"File", "Quit", "Ctrl+Q", [&] { app.leave([&] { app.isQuitting = true; }); }})};
}

Actions editActions(Application& app) {
    const bool canEdit = app.canEdit();
    const bool hasEntry = canEdit && app.selection.isEntry();
    const bool hasFit = app.editor() != nullptr && app.editor()->outline().hasFit;
    const auto redo = [&] { app.editor()->redo(); };
    const auto removeSelection = [&] {
        app.editor()->removeItem(app.selection);
        app.tell("removed " + app.selection.name);
    };
    const auto choosing = [&](const char* label, const char* shortcut, Tool tool) {
        return Action{"Edit", label, shortcut, [&app, tool] { app.tool = tool; }, canEdit, app.tool == tool};
    };
    return {
        {"Edit", "Undo", "Ctrl+Z", [&] { app.editor()->undo(); }, canEdit && app.editor()->canUndo()},
        {"Edit", "Redo", "Ctrl+Shift+Z", redo, canEdit && app.editor()->canRedo()},
        {"", "Redo", "Ctrl+Y", redo, canEdit},
        grouped({"Edit", "Add a shape or a light...", "A", [&] { app.showsAddMenu = true; }, canEdit}),
        {"Edit", "Duplicate", "Ctrl+D", [&] { app.duplicateSelection(); }, hasEntry},
        {"Edit", "Remove", "Delete", removeSelection, hasEntry},
        {"Edit", "Drop to the ground", "G", [&] { app.dropSelection(); }, hasEntry && app.selection.isObject()},
        {"Edit", "Select nothing", "Escape", [&] { app.select({}); }, !app.selection.table.empty() && !app.showsKeys},
        grouped(choosing("Move", "W", Tool::Move)),
        choosing("Rotate", "E", Tool::Rotate),
        choosing("Scale", "R", Tool::Scale),
        grouped({"Edit", "Start or pause the fit", "Ctrl+F", [&] { app.startOrPauseFit(); }, hasFit})};
}

Action comparing(Application& app, const char* label, const char* shortcut, const Comparison& comparison) {
    const SceneEditor* editor = app.editor();
    const Comparison own = editor != nullptr ? editor->outline().comparison : Comparison{};
    const bool isOn = app.settings.comparison.value_or(own).path == comparison.path;
    const auto toggle = [&app, isOn, comparison] { app.settings.comparison = isOn ? Comparison{} : comparison; };
    return {"View",
            label,
            shortcut,
            toggle,
            editor != nullptr && !comparison.path.empty(),
            isOn && !comparison.path.empty()};
}

Actions viewActions(Application& app) {
    ViewSettings& settings = app.settings;
    const bool hasScene = app.editor() != nullptr;
    const bool isPath = app.integrator() == Integrator::Path;
    const auto switchIntegrator = [&settings, isPath] {
        settings.integrator = isPath ? Integrator::Preview : Integrator::Path;
    };
    const auto nextChannel = [&] {
        settings.channel = static_cast<ViewChannel>((static_cast<size_t>(settings.channel) + 1) % kChannelNames.size());
    };
    const Comparison own = hasScene ? app.editor()->outline().comparison : Comparison{};
    Actions actions = {
        {"View", "Frame the selection", "F", [&] { app.frameSelection(); }, hasScene},
        {"View", "Back to the scene's camera", "Home", [&] { settings.eye.reset(); }, settings.eye.has_value()},
        {"View", "Make this view the camera", "Ctrl+K", [&] { app.keepView(); }, settings.eye && app.canEdit()},
        grouped({"View", "Path tracing", "P", switchIntegrator, hasScene && !app.showsFit, isPath}),
        {"View", "Denoise", "D", toggling(settings.denoises), isPath, settings.denoises},
        {"View", "Next debug view", "V", nextChannel, hasScene},
        grouped(comparing(app, "Compare normals", "N", {"render.normals", {"differences", "forward", "autodiff"}})),
        comparing(app, "Compare filtering", "T", {"render.filtering", {"neighbours", "none", "autodiff"}}),
        comparing(app, "The scene's comparison", "C", own),
        grouped({"View", "Play or pause", "Space", toggling(app.isPlaying), app.duration() > 0, app.isPlaying}),
        {"View", "Side panel", "B", toggling(app.showsPanel), hasScene, app.showsPanel},
        {"Help", "Keys and mouse", "F1", toggling(app.showsKeys)}};
    for (int key = 1; key <= kSampleKeys; ++key)
        actions.push_back(
            {"", "", std::to_string(key), [&settings, key] { settings.samplesPerFrame = 1U << (key - 1); }});
    return actions;
}

bool isPressed(const std::string& shortcut) {
    static const std::map<std::string, int> kNamedKeys = {{"Delete", GLFW_KEY_DELETE}, {"Escape", GLFW_KEY_ESCAPE},
                                                          {"Home", GLFW_KEY_HOME},     {"Space", GLFW_KEY_SPACE},
                                                          {"F1", GLFW_KEY_F1},         {"F12", GLFW_KEY_F12}};
    const std::string name = shortcut.substr(shortcut.rfind('+') + 1);
    const ImGuiIO& io = ImGui::GetIO();
    return isKeyPressed(name.size() == 1 ? name[0] : kNamedKeys.at(name)) && !io.KeyAlt &&
           io.KeyCtrl == shortcut.starts_with("Ctrl+") && io.KeyShift == (shortcut.find("Shift+") != std::string::npos);
}

} // namespace

std::vector<Action> actionsOf(Application& app) {
    Actions all = fileActions(app);
    for (const Actions& more : {editActions(app), viewActions(app)})
        all.insert(all.end(), more.begin(), more.end());
    return all;
}

void runShortcuts(Application& app, const std::vector<Action>& actions) {
    if (ImGui::IsAnyItemActive() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        return;
    for (const Action& action : actions)
        if (action.isEnabled && !action.shortcut.empty() && isPressed(action.shortcut))
            app.later(action.run);
}

} // namespace isograd
