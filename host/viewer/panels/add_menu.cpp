#include "viewer/model/helpers.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/window/input.h"

#include <imgui_stdlib.h>

#include <algorithm>

namespace isograd {
namespace {

void add(Application& app, const TypeDescription& type) {
    app.later([&app, type] {
        app.withFileFor(type, [&app, type](const std::string& file) {
            const std::string value = app.editor()->exampleOf(type, file);
            if (type.kind == "shape")
                app.addShape(value);
            else
                app.select(app.editor()->addLight(value));
        });
    });
    ImGui::CloseCurrentPopup();
}

const char* groupOf(const TypeDescription& type) {
    if (type.kind == "light")
        return "light";
    return type.isUser ? "yours" : type.hasOperands ? "operator" : "shape";
}

} // namespace

void AddMenu::draw(Application& app) {
    // Not before the key is up, or its letter would be typed into the search.
    if (app.showsAddMenu && !isKeyDown(GLFW_KEY_A)) {
        app.showsAddMenu = false;
        search_.clear();
        ImGui::OpenPopup("add");
    }
    centerNextWindow();
    if (!app.canEdit() || !ImGui::BeginPopup("add"))
        return;
    heading("Add a shape or a light");
    if (ImGui::IsWindowAppearing())
        ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(em(20));
    const bool isEntered =
        ImGui::InputTextWithHint("##search", "Type to search", &search_, ImGuiInputTextFlags_EnterReturnsTrue);

    std::vector<TypeDescription> types;
    const auto place = [&](const TypeDescription& type) {
        return caseFolded(typeLabel(type)).find(caseFolded(search_));
    };
    for (const char* kind : {"shape", "light"})
        for (TypeDescription& type : app.editor()->types(kind))
            if (place(type) != std::string::npos)
                types.push_back(std::move(type));
    std::ranges::stable_sort(types, {}, place);

    const TypeDescription* chosen = isEntered && !types.empty() ? types.data() : nullptr;
    ImGui::BeginChild("types", {em(20), std::min(em(20), ImGui::GetIO().DisplaySize.y / 2)});
    for (const TypeDescription& type : types) {
        if (ImGui::Selectable(typeLabel(type).c_str(), !search_.empty() && &type == types.data()))
            chosen = &type;
        tooltip(type.doc);
        ImGui::SameLine(em(14.5F));
        ImGui::TextDisabled("%s", groupOf(type));
    }
    ImGui::EndChild();
    if (chosen != nullptr)
        add(app, *chosen);
    else if (isKeyPressed(GLFW_KEY_ESCAPE))
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

} // namespace isograd
