#include "base/files.h"
#include "base/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

#include <imgui_stdlib.h>

#include <utility>

namespace isograd {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::pair<const char*, const char*>, 7> kOtherControls = {{
    {"Click", "Select"},
    {"Drag", "Orbit"},
    {"Right drag", "Pan (or Shift+drag)"},
    {"Scroll", "Zoom"},
    {"Ctrl+drag", "Snap a handle to round steps"},
    {"Ctrl+click", "Type a number into a slider"},
    {"1 to 9", "1 to 256 samples a frame"},
}};

bool isPressed(ImGuiKey key) {
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
}

void centerNextWindow() {
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
}

/// A question is open for as long as it is asked. If this returns true, end it with ImGui::EndPopup.
bool beginQuestion(const std::string& title, bool isAsked) {
    if (isAsked && !ImGui::IsPopupOpen(title.c_str()))
        ImGui::OpenPopup(title.c_str());
    centerNextWindow();
    ImGui::SetNextWindowSize({em(30), 0});
    if (!ImGui::BeginPopupModal(title.c_str(), nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        return false;
    if (!isAsked) {
        ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    return isAsked;
}

void ask(const std::string& text) {
    paragraph(text, ImGui::GetColorU32(ImGuiCol_Text));
    ImGui::Spacing();
}

void drawConflict(Desk& desk, bool isAsked) {
    if (!beginQuestion("The file has changed", isAsked))
        return;
    ask(desk.workspace().file().filename().string() + " has changed on disk, and you have edits that are not saved.");
    if (toggleButton("Keep my edits", true, "Saving them will replace the file (Escape)") || isPressed(ImGuiKey_Escape))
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
    if (toggleButton("Save", true) || isPressed(ImGuiKey_Enter))
        desk.later([&desk, then = std::exchange(desk.afterUnsavedEdits, {})] { desk.save(false, then); });
    ImGui::SameLine();
    if (ImGui::Button("Don't save") && desk.afterUnsavedEdits)
        desk.later(std::exchange(desk.afterUnsavedEdits, {}));
    ImGui::SameLine();
    if (ImGui::Button("Cancel") || isPressed(ImGuiKey_Escape))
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
    desk.showsKeys &= !isPressed(ImGuiKey_Escape);
}

void add(Desk& desk, const TypeInfo& type) {
    desk.later([&desk, type] {
        desk.withImageFor(type, [&desk, type](const std::string& image) {
            const std::string value = exampleValue(*desk.editor()->scene().catalog, type, image);
            if (type.kind == TypeKind::Shape)
                desk.addShape(value);
            else
                desk.select(addLight(*desk.editor(), value));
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

void Dialogs::draw(Desk& desk, const std::vector<Action>& actions) {
    const bool hasConflict = desk.workspace().hasConflict();
    drawKeys(desk, actions);
    drawAddMenu(desk);
    drawConflict(desk, hasConflict);
    drawUnsavedEdits(desk, !hasConflict && desk.afterUnsavedEdits);
    drawFileQuestion(desk, !hasConflict && !desk.afterUnsavedEdits && desk.fileQuestion);
    // Losing the focus closes menus and pickers.
    if (isPressed(ImGuiKey_Escape) && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        ImGui::SetWindowFocus(nullptr);
}

void Dialogs::drawAddMenu(Desk& desk) {
    // Not before the key is up, or its letter would be typed into the search.
    if (desk.showsAddMenu && !ImGui::IsKeyDown('A')) {
        desk.showsAddMenu = false;
        search_.clear();
        ImGui::OpenPopup("add");
    }
    centerNextWindow();
    if (!desk.canEdit() || !ImGui::BeginPopup("add"))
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
        for (const TypeInfo* type : choosableTypes(*desk.editor()->scene().catalog, kind))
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
        add(desk, *chosen);
    else if (isPressed(ImGuiKey_Escape))
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void Dialogs::listFolder(const FileQuestion& question) {
    listedFolder_ = fs::path(typedPath_).parent_path();
    listing_ = {"../"};
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(listedFolder_ / ".", error)) {
        const std::string name = entry.path().filename().string();
        const bool isFolder = entry.is_directory(error);
        if (!name.starts_with('.') &&
            (isFolder || std::ranges::count(question.extensions, lowercaseExtension(name)) > 0))
            listing_.push_back(isFolder ? name + "/" : name);
    }
    std::ranges::sort(listing_, {}, [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
}

void Dialogs::drawFileQuestion(Desk& desk, bool isAsked) {
    if (!beginQuestion((isAsked ? desk.fileQuestion->title : "") + "###file", isAsked))
        return;
    const FileQuestion& question = *desk.fileQuestion;
    if (ImGui::IsWindowAppearing()) {
        typedPath_ = (fs::current_path() / question.suggestion).lexically_normal().string();
        fileToReplace_.clear();
        ImGui::SetKeyboardFocusHere();
    }
    if (ImGui::IsWindowAppearing() || listedFolder_ != fs::path(typedPath_).parent_path())
        listFolder(question);
    ImGui::SetNextItemWidth(-FLT_MIN);
    bool isChosen = ImGui::InputText("##path", &typedPath_, ImGuiInputTextFlags_EnterReturnsTrue);

    ImGui::BeginChild("files", {0, std::min(em(14), ImGui::GetIO().DisplaySize.y / 2)}, true);
    const std::string typedName = fs::path(typedPath_).filename().string();
    for (const std::string& name : listing_)
        if (ImGui::Selectable(name.c_str(), name == typedName, ImGuiSelectableFlags_AllowDoubleClick)) {
            const bool isFolder = name.ends_with('/');
            typedPath_ = (listedFolder_ / name).lexically_normal().string();
            typedPath_ += isFolder && question.isForSaving ? typedName : "";
            isChosen = !isFolder && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        }
    ImGui::EndChild();

    fs::path file = typedPath_;
    if (question.isForSaving && file.has_filename() && !file.has_extension())
        file += question.extensions.front();
    const bool isWarned = !file.empty() && fileToReplace_ == file;
    if (isWarned)
        paragraph(file.filename().string() + " exists already.", kSelectionColor);
    isChosen |= toggleButton(isWarned ? "Replace###ok" : question.isForSaving ? "Save###ok" : "Open###ok", true);
    ImGui::SameLine();
    bool isOver = ImGui::Button("Cancel") || isPressed(ImGuiKey_Escape);
    std::error_code error;
    const bool exists = fs::is_regular_file(file, error);
    if (isChosen && question.isForSaving && exists && !isWarned) {
        fileToReplace_ = file;
    } else if (isChosen && (exists || (question.isForSaving && file.has_filename()))) {
        desk.later([answer = question.answer, file] { answer(file); });
        isOver = true;
    }
    if (isOver) {
        desk.fileQuestion.reset();
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace isograd
