#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

#include <algorithm>
#include <utility>

namespace isograd {
namespace {

void drawRow(Application& app, const SceneItem& item, const std::string& name, const std::string& type) {
    ImGui::PushID(pathOf(item).c_str());
    const ImVec2 start = ImGui::GetCursorPos();
    if (ImGui::Selectable("##row", app.selection == item, ImGuiSelectableFlags_AllowDoubleClick)) {
        app.select(item);
        if (item.isObject() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
            app.frameSelection();
    }
    // The name is no label, since Dear ImGui would read "##" in it.
    ImGui::SetCursorPos({start.x + em(0.3F), start.y});
    ImGui::TextUnformatted(name.c_str());
    ImGui::SameLine();
    const float right = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(type.c_str()).x - em(0.3F);
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), right));
    ImGui::TextDisabled("%s", type.c_str());
    ImGui::PopID();
}

/// Brings an object's row into view when it has just been selected, as by a click in the picture.
void revealSelection(const Application& app, size_t rowsAbove) {
    const std::vector<SceneOutline::Entry>& objects = app.editor()->outline().objects;
    const auto found = app.selection.isObject()
                           ? std::ranges::find(objects, app.selection.name, &SceneOutline::Entry::name)
                           : objects.end();
    const auto row = static_cast<int>(rowsAbove + (found - objects.begin()));
    int& revealed = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("revealed"));
    if (std::exchange(revealed, row) == row || found == objects.end())
        return;
    const float top = static_cast<float>(row) * ImGui::GetTextLineHeightWithSpacing();
    if (top < ImGui::GetScrollY() || top + em(1) > ImGui::GetScrollY() + ImGui::GetWindowHeight())
        ImGui::SetScrollY(std::max(top - ImGui::GetWindowHeight() / 2, 0.0F));
}

} // namespace

void drawOutliner(Application& app) {
    const SceneOutline& scene = app.editor()->outline();
    const size_t rowsAboveObjects = 3 + scene.lights.size();
    const auto rows = static_cast<float>(rowsAboveObjects + scene.objects.size());
    const float height = std::min(rows * ImGui::GetTextLineHeightWithSpacing(), 0.3F * ImGui::GetWindowHeight());
    ImGui::BeginChild("items", {0, height});
    revealSelection(app, rowsAboveObjects);
    drawRow(app, {"render"}, "Render settings", "");
    drawRow(app, {"camera"}, "Camera", scene.camera);
    drawRow(app, {"environment"}, "Sky", scene.environment.empty() ? "none" : scene.environment);
    for (const SceneOutline::Entry& light : scene.lights)
        drawRow(app, {"lights", light.name}, light.name, light.type);
    ImGuiListClipper visible;
    visible.Begin(static_cast<int>(scene.objects.size()));
    while (visible.Step())
        for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
            const SceneOutline::Entry& object = scene.objects[static_cast<size_t>(i)];
            drawRow(app, {"objects", object.name}, object.name, object.type);
        }
    ImGui::EndChild();

    const auto button = [&](const char* label, const std::string& shortcut) {
        const std::vector<Action> actions = actionsOf(app);
        const Action& action = *std::ranges::find(actions, shortcut, &Action::shortcut);
        ImGui::BeginDisabled(!action.isEnabled);
        if (ImGui::Button(label))
            app.later(action.run);
        ImGui::EndDisabled();
        tooltip(action.label + " (" + shortcut + ")");
    };
    button("Add...", "A");
    ImGui::SameLine();
    button("Duplicate", "Ctrl+D");
    ImGui::SameLine();
    button("Drop", "G");
    ImGui::SameLine();
    button("Remove", "Delete");
}

} // namespace isograd
