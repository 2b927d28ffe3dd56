#pragma once

// The parts of the window. Each draws itself from the desk and leaves its changes there as tasks.

#include "viewer/panels/actions.h"
#include "viewer/window/layer.h"

namespace isograd {

/// Returns its height.
float drawMenuBar(Desk& desk, const std::vector<Action>& actions);
void drawToolbar(Desk& desk);
void drawTimeline(Desk& desk);

/// The list of all that the scene holds.
void drawOutliner(Desk& desk);
/// The fields of what is selected.
void drawInspector(Desk& desk);
void drawFitPanel(Desk& desk);

/// The windows that come and go: questions, the list of keys, and the menu of things to add.
class Dialogs {
public:
    void draw(Desk& desk, const std::vector<Action>& actions);

private:
    void drawAddMenu(Desk& desk);
    void drawFileQuestion(Desk& desk, bool isAsked);
    void listFolder(const FileQuestion& question);

    std::string search_;
    std::string typedPath_;
    std::filesystem::path listedFolder_;
    std::vector<std::string> listing_;
    std::filesystem::path fileToReplace_;
};

} // namespace isograd
