#pragma once

#include "viewer/application.h"

namespace isograd {

/// Something that a menu or a key does. The menus, the shortcuts and the list of keys all come from these.
struct Action {
    /// Empty if it is in no menu.
    std::string menu;
    std::string label;
    /// Such as "Ctrl+Shift+Z", or empty.
    std::string shortcut;
    Application::Task run;
    bool isEnabled = true;
    bool isChecked = false;
    /// A line stands above it in its menu.
    bool startsGroup = false;
};

/// Every action, as it stands for the application now.
std::vector<Action> actionsOf(Application& app);

/// Leaves a task for each action whose shortcut has just been pressed.
void runShortcuts(Application& app, const std::vector<Action>& actions);

/// What the toolbar and the menu call the channels, in their order.
inline constexpr std::array kChannelNames = {"Shaded", "Normals", "Depth", "March steps", "Distance slice"};
constexpr int kSampleKeys = 9;

} // namespace isograd
