#include "viewer/model/helpers.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/window/input.h"

#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

namespace isograd {

namespace fs = std::filesystem;

void FileChooser::listFolder(const FileQuestion& question) {
    listedFolder_ = fs::path(typedPath_).parent_path();
    listing_ = {"../"};
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(listedFolder_ / ".", error)) {
        const std::string name = entry.path().filename().string();
        const bool isFolder = entry.is_directory(error);
        if (!name.starts_with('.') &&
            (isFolder || std::ranges::count(question.extensions, caseFolded(entry.path().extension().string())) > 0))
            listing_.push_back(isFolder ? name + "/" : name);
    }
    std::ranges::sort(listing_, {}, [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
}

void FileChooser::draw(Application& app, bool isAsked) {
    if (!beginQuestion((isAsked ? app.fileQuestion->title : "") + "###file", isAsked))
        return;
    const FileQuestion& question = *app.fileQuestion;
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
    bool isOver = ImGui::Button("Cancel") || isKeyPressed(GLFW_KEY_ESCAPE);
    std::error_code error;
    const bool exists = fs::is_regular_file(file, error);
    if (isChosen && question.isForSaving && exists && !isWarned) {
        fileToReplace_ = file;
    } else if (isChosen && (exists || (question.isForSaving && file.has_filename()))) {
        app.later([answer = question.answer, file] { answer(file); });
        isOver = true;
    }
    if (isOver) {
        app.fileQuestion.reset();
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace isograd
