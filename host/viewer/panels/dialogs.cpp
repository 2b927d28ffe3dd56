#include "base/text.h"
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

void drawConflict(Desk& desk, bool isAsked) {
    if (!beginQuestion("The file has changed", isAsked))
        return;
    ask(desk.workspace().file().filename().string() + " has changed on disk, and you have edits that are not saved.");
    if (toggleButton("Keep my edits", true, "Saving them will replace the file (Escape)") ||
        isKeyPressed(GLFW_KEY_ESCAPE))
        desk.later([&desk] { desk.workspace().keepEdits(); });
    ImGui::SameLine();
    if (toggleButton("Load the file", false, "Undo brings your edits back"))
        desk.later([&desk] { desk.workspace().takeFile(); });
    ImGui::EndPopup();
}

void drawUnsavedEdits(Desk& desk, bool isAsked) {
    if (!beginQuestion("Unsaved edits", isAsked))
        return;
    ask("Save the changes to " + desk.workspace().file().filename().string() + "?");
    if (toggleButton("Save", true) || isKeyPressed(GLFW_KEY_ENTER))
        desk.later([&desk, then = std::exchange(desk.afterUnsavedEdits, {})] { desk.save(false, then); });
    ImGui::SameLine();
    if (ImGui::Button("Don't save") && desk.afterUnsavedEdits)
        desk.later(std::exchange(desk.afterUnsavedEdits, {}));
    ImGui::SameLine();
    if (ImGui::Button("Cancel") || isKeyPressed(GLFW_KEY_ESCAPE))
        desk.afterUnsavedEdits = {};
    ImGui::EndPopup();
}

void drawKeys(Desk& desk, const std::vector<Action>& actions) {
    if (!desk.showsKeys)
        return;
    std::vector<std::pair<std::string, std::string>> rows(kOtherControls.begin(), kOtherControls.end());
    for (const Action& action : actions)
        if (!action.menu.empty() && !action.shortcut.empty())
            rows.emplace_back(action.shortcut, replaceAll(action.label, "...", ""));
    centerNextWindow();
    ImGui::Begin("Keys and mouse", &desk.showsKeys, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse);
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
    desk.showsKeys &= !isKeyPressed(GLFW_KEY_ESCAPE);
}

} // namespace

void Dialogs::draw(Desk& desk, const std::vector<Action>& actions) {
    const bool hasConflict = desk.workspace().hasConflict();
    drawKeys(desk, actions);
    addMenu_.draw(desk);
    drawConflict(desk, hasConflict);
    drawUnsavedEdits(desk, !hasConflict && desk.afterUnsavedEdits);
    fileChooser_.draw(desk, !hasConflict && !desk.afterUnsavedEdits && desk.fileQuestion);
    // Losing the focus closes menus and pickers.
    if (isKeyPressed(GLFW_KEY_ESCAPE) && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        ImGui::SetWindowFocus(nullptr);
}

} // namespace isograd
