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

/// The shapes and lights that can be added, with a search.
class AddMenu {
public:
    void draw(Desk& desk);

private:
    std::string search_;
};

/// Answers the desk's FileQuestion.
class FileChooser {
public:
    void draw(Desk& desk, bool isAsked);

private:
    void listFolder(const FileQuestion& question);

    std::string typedPath_;
    std::filesystem::path listedFolder_;
    std::vector<std::string> listing_;
    std::filesystem::path fileToReplace_;
};

/// The windows that come and go. It asks one question at a time.
class Dialogs {
public:
    void draw(Desk& desk, const std::vector<Action>& actions);

private:
    AddMenu addMenu_;
    FileChooser fileChooser_;
};

} // namespace isograd
