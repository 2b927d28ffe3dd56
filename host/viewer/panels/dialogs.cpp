#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/window/input.h"

#include <utility>

namespace isograd {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 7> kOtherControls = {{
    {"Click", "Select"},
    {"Drag", "Orbit"},
    {"Right drag", "Pan (or Shift+drag)"},
    {"Scroll", "Zoom"},
    {"Ctrl+drag", "Snap a handle to round steps"},
    {"Ctrl+click", "Type a number into a slider"},
    {"1 to 9", "1 to 256 samples a frame"},
}};

void ask(const std::string& text) {
    paragraph(text, ImGui::GetColorU32(ImGuiCol_Text));
    ImGui::Spacing();
}

void drawConflict(Application& app, bool isAsked) {
    if (!beginQuestion("The file has changed", isAsked))
        return;
    ask(app.files().file.filename().string() + " has changed on disk, and you have edits that are not saved.");
    if (toggleButton("Keep my edits", true, "Saving them will replace the file (Escape)") ||
        isKeyPressed(GLFW_KEY_ESCAPE))
        app.later([&app] { app.view().keepEdits(); });
    ImGui::SameLine();
    if (toggleButton("Load the file", false, "Undo brings your edits back"))
        app.later([&app] { app.view().takeFile(); });
    ImGui::EndPopup();
}

void drawUnsavedEdits(Application& app, bool isAsked) {
    if (!beginQuestion("Unsaved edits", isAsked))
        return;
    ask("Save the changes to " + app.files().file.filename().string() + "?");
    if (toggleButton("Save", true) || isKeyPressed(GLFW_KEY_ENTER))
        app.later([&app, then = std::exchange(app.afterUnsavedEdits, {})] { app.save(false, then); });
    ImGui::SameLine();
    if (ImGui::Button("Don't save") && app.afterUnsavedEdits)
        app.later(std::exchange(app.afterUnsavedEdits, {}));
    ImGui::SameLine();
    if (ImGui::Button("Cancel") || isKeyPressed(GLFW_KEY_ESCAPE))
        app.afterUnsavedEdits = {};
    ImGui::EndPopup();
}

void drawKeys(Application& app, const std::vector<Action>& actions) {
    if (!app.showsKeys)
        return;
    std::vector<std::pair<std::string, std::string>> rows(kOtherControls.begin(), kOtherControls.end());
    for (const Action& action : actions)
        if (!action.menu.empty() && !action.shortcut.empty())
            rows.emplace_back(action.shortcut, action.label.substr(0, action.label.find("...")));
    centerNextWindow();
    ImGui::Begin("Keys and mouse", &app.showsKeys, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse);
    const size_t half = (rows.size() + 1) / 2;
    if (ImGui::BeginTable("keys", 4, ImGuiTableFlags_SizingFixedFit)) {
        for (size_t line = 0; line < half; ++line) {
            ImGui::TableNextRow();
            for (size_t i = line; i < rows.size(); i += half) {
                ImGui::TableNextColumn();
                ImGui::TextColored(ImColor(kSelectionColor), "%s ", rows[i].first.c_str());
                ImGui::TableNextColumn();
                ImGui::Text("%s    ", rows[i].second.c_str());
            }
        }
        ImGui::EndTable();
    }
    ImGui::End();
    app.showsKeys &= !isKeyPressed(GLFW_KEY_ESCAPE);
}

} // namespace

void Dialogs::draw(Application& app, const std::vector<Action>& actions) {
    const bool hasConflict = app.files().hasConflict;
    drawKeys(app, actions);
    addMenu_.draw(app);
    drawConflict(app, hasConflict);
    drawUnsavedEdits(app, !hasConflict && app.afterUnsavedEdits);
    fileChooser_.draw(app, !hasConflict && !app.afterUnsavedEdits && app.fileQuestion);
    // Losing the focus closes menus and pickers.
    if (isKeyPressed(GLFW_KEY_ESCAPE) && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        ImGui::SetWindowFocus(nullptr);
}

} // namespace isograd
