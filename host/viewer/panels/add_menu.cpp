#include "base/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/window/input.h"

#include <imgui_stdlib.h>

namespace isograd {
namespace {

void add(Application& app, const TypeInfo& type) {
    app.later([&app, type] {
        app.withImageFor(type, [&app, type](const std::string& image) {
            const std::string value = exampleValue(*app.editor()->scene().catalog, type, image);
            if (type.kind == TypeKind::Shape)
                app.addShape(value);
            else
                app.select(addLight(*app.editor(), value));
        });
    });
    ImGui::CloseCurrentPopup();
}

const char* groupOf(const TypeInfo& type) {
    if (type.kind == TypeKind::Light)
        return "light";
    return type.isUser ? "yours" : type.parameters.empty() ? "shape" : "operator";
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

    std::vector<const TypeInfo*> types;
    const auto place = [&](const TypeInfo* type) { return lowercase(typeLabel(*type)).find(lowercase(search_)); };
    for (const TypeKind kind : {TypeKind::Shape, TypeKind::Light})
        for (const TypeInfo* type : choosableTypes(*app.editor()->scene().catalog, kind))
            if (place(type) != std::string::npos)
                types.push_back(type);
    std::ranges::stable_sort(types, {}, place);

    const TypeInfo* chosen = isEntered && !types.empty() ? types.front() : nullptr;
    ImGui::BeginChild("types", {em(20), std::min(em(20), ImGui::GetIO().DisplaySize.y / 2)});
    for (const TypeInfo* type : types) {
        if (ImGui::Selectable(typeLabel(*type).c_str(), !search_.empty() && type == types.front()))
            chosen = type;
        tooltip(type->doc);
        ImGui::SameLine(em(14.5F));
        ImGui::TextDisabled("%s", groupOf(*type));
    }
    ImGui::EndChild();
    if (chosen != nullptr)
        add(app, *chosen);
    else if (isKeyPressed(GLFW_KEY_ESCAPE))
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

} // namespace isograd
