#pragma once

// The parts of the window. Each draws itself from the application and leaves its changes there as tasks.

#include "viewer/panels/actions.h"
#include "viewer/window/layer.h"

namespace isograd {

/// Returns its height.
float drawMenuBar(Application& app, const std::vector<Action>& actions);
void drawToolbar(Application& app);
void drawTimeline(Application& app);

/// The list of all that the scene holds.
void drawOutliner(Application& app);
/// The fields of what is selected.
void drawInspector(Application& app);
void drawFitPanel(Application& app);

/// The shapes and lights that can be added, with a search.
class AddMenu {
public:
    void draw(Application& app);

private:
    std::string search_;
};

/// Answers the application's FileQuestion.
class FileChooser {
public:
    void draw(Application& app, bool isAsked);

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
    void draw(Application& app, const std::vector<Action>& actions);

private:
    AddMenu addMenu_;
    FileChooser fileChooser_;
};

} // namespace isograd
