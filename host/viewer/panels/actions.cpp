#include "viewer/panels/actions.h"

#include "viewer/window/input.h"

#include <fmt/core.h>
#include <imgui.h>

namespace isograd {
namespace {

using Actions = std::vector<Action>;

Action grouped(Action action) {
    action.startsGroup = true;
    return action;
}

Desk::Task toggling(bool& flag) {
    return [&flag] { flag = !flag; };
}

Actions fileActions(Desk& desk) {
    const auto askToOpen = [&desk] {
        desk.fileQuestion = {"Open a scene or a shader",
                             {".toml", ".slang"},
                             desk.workspace().file().parent_path() / "",
                             false,
                             [&desk](const std::filesystem::path& file) { desk.open(file, false); }};
    };
    const bool hasScene = desk.editor() != nullptr;
    return {{"File", "Open...", "Ctrl+O", [&desk, askToOpen] { desk.leave(askToOpen); }},
            grouped({"File", "Save", "Ctrl+S", [&] { desk.save(false); }, hasScene}),
            {"File", "Save as...", "Ctrl+Shift+S", [&] { desk.save(true); }, hasScene},
            {"File", "Save a screenshot", "F12", [&] { desk.saveScreenshot(); }},
            grouped({"File", "Quit", "Ctrl+Q", [&] { desk.leave([&] { desk.isQuitting = true; }); }})};
}

Actions editActions(Desk& desk) {
    const bool canEdit = desk.canEdit();
    const bool hasEntry = canEdit && desk.selection.isEntry();
    const bool hasFit = desk.editor() != nullptr && desk.editor()->scene().fit;
    const auto redo = [&] { desk.editor()->redo(); };
    const auto removeSelection = [&] {
        remove(*desk.editor(), desk.selection);
        desk.tell("removed " + desk.selection.name);
    };
    const auto choosing = [&](const char* label, const char* shortcut, Tool tool) {
        return Action{"Edit", label, shortcut, [&desk, tool] { desk.tool = tool; }, canEdit, desk.tool == tool};
    };
    return {{"Edit", "Undo", "Ctrl+Z", [&] { desk.editor()->undo(); }, canEdit && desk.editor()->canUndo()},
            {"Edit", "Redo", "Ctrl+Shift+Z", redo, canEdit && desk.editor()->canRedo()},
            {"", "Redo", "Ctrl+Y", redo, canEdit},
            grouped({"Edit", "Add a shape or a light...", "A", [&] { desk.showsAddMenu = true; }, canEdit}),
            {"Edit", "Duplicate", "Ctrl+D", [&] { desk.duplicateSelection(); }, hasEntry},
            {"Edit", "Remove", "Delete", removeSelection, hasEntry},
            {"Edit", "Drop to the ground", "G", [&] { desk.dropSelection(); }, hasEntry && desk.selection.isObject()},
            {"Edit", "Select nothing", "Escape", [&] { desk.select({}); },
             !desk.selection.table.empty() && !desk.showsKeys},
            grouped(choosing("Move", "W", Tool::Move)),
            choosing("Rotate", "E", Tool::Rotate),
            choosing("Scale", "R", Tool::Scale),
            grouped({"Edit", "Start or pause the fit", "Ctrl+F", [&] { desk.startOrPauseFit(); }, hasFit})};
}

Action comparing(Desk& desk, const char* label, const char* shortcut, const Comparison& comparison) {
    const Editor* editor = desk.editor();
    const Comparison own = editor != nullptr ? editor->scene().compare.value_or(Comparison{}) : Comparison{};
    const bool isOn = desk.look.comparison.value_or(own).path == comparison.path;
    const auto toggle = [&desk, isOn, comparison] { desk.look.comparison = isOn ? Comparison{} : comparison; };
    return {"View",
            label,
            shortcut,
            toggle,
            editor != nullptr && !comparison.path.empty(),
            isOn && !comparison.path.empty()};
}

Actions viewActions(Desk& desk) {
    Look& look = desk.look;
    const bool hasScene = desk.editor() != nullptr;
    const bool isPath = desk.integrator() == Integrator::Path;
    const auto switchIntegrator = [&look, isPath] {
        look.integrator = isPath ? Integrator::Preview : Integrator::Path;
    };
    const auto nextChannel = [&] {
        look.channel = static_cast<ViewChannel>((static_cast<size_t>(look.channel) + 1) % kChannelNames.size());
    };
    const Comparison own = hasScene ? desk.editor()->scene().compare.value_or(Comparison{}) : Comparison{};
    Actions actions = {
        {"View", "Frame the selection", "F", [&] { desk.frameSelection(); }, hasScene},
        {"View", "Back to the scene's camera", "Home", [&] { look.eye.reset(); }, look.eye.has_value()},
        {"View", "Make this view the camera", "Ctrl+K", [&] { desk.keepView(); }, look.eye && desk.canEdit()},
        grouped({"View", "Path tracing", "P", switchIntegrator, hasScene && !desk.showsFit, isPath}),
        {"View", "Denoise", "D", toggling(look.denoises), isPath, look.denoises},
        {"View", "Next debug view", "V", nextChannel, hasScene},
        grouped(comparing(desk, "Compare normals", "N", {"render.normals", {"differences", "forward", "autodiff"}})),
        comparing(desk, "Compare filtering", "T", {"render.filtering", {"neighbours", "none", "autodiff"}}),
        comparing(desk, "The scene's comparison", "C", own),
        grouped({"View", "Play or pause", "Space", toggling(look.isPlaying), desk.duration() > 0, look.isPlaying}),
        {"View", "Side panel", "B", toggling(desk.showsPanel), hasScene, desk.showsPanel},
        {"Help", "Keys and mouse", "F1", toggling(desk.showsKeys)}};
    for (int key = 1; key <= kSampleKeys; ++key)
        actions.push_back({"", "", std::to_string(key), [&look, key] { look.samplesPerFrame = 1U << (key - 1); }});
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

std::vector<Action> actionsOf(Desk& desk) {
    Actions all = fileActions(desk);
    for (const Actions& more : {editActions(desk), viewActions(desk)})
        all.insert(all.end(), more.begin(), more.end());
    return all;
}

void runShortcuts(Desk& desk, const std::vector<Action>& actions) {
    if (ImGui::IsAnyItemActive() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        return;
    for (const Action& action : actions)
        if (action.isEnabled && !action.shortcut.empty() && isPressed(action.shortcut))
            desk.later(action.run);
}

} // namespace isograd
