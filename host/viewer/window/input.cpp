#include "viewer/window/input.h"

#include <imgui.h>

#include <map>

namespace isograd {
namespace {

constexpr int kButtons = 3;

} // namespace

#if IMGUI_VERSION_NUM < 18700

namespace {

int imguiKey(int key) {
    return key;
}

} // namespace

void feedKey(int key, bool isDown) {
    ImGui::GetIO().KeysDown[key] = isDown;
}

void feedModifiers(int modifiers) {
    ImGuiIO& io = ImGui::GetIO();
    io.KeyShift = (modifiers & GLFW_MOD_SHIFT) != 0;
    io.KeyCtrl = (modifiers & GLFW_MOD_CONTROL) != 0;
    io.KeyAlt = (modifiers & GLFW_MOD_ALT) != 0;
}

void feedScroll(glm::vec2 amount) {
    ImGui::GetIO().MouseWheelH += amount.x;
    ImGui::GetIO().MouseWheel += amount.y;
}

void feedPointer(glm::vec2 position, unsigned buttons) {
    ImGuiIO& io = ImGui::GetIO();
    io.MousePos = {position.x, position.y};
    for (int button = 0; button < kButtons; ++button)
        io.MouseDown[button] = (buttons >> button & 1U) != 0;
}

#else

namespace {

/// The keys that shortcuts and text fields use.
ImGuiKey imguiKey(int key) {
    static const std::map<int, ImGuiKey> kNamed = {{GLFW_KEY_TAB, ImGuiKey_Tab},
                                                   {GLFW_KEY_LEFT, ImGuiKey_LeftArrow},
                                                   {GLFW_KEY_RIGHT, ImGuiKey_RightArrow},
                                                   {GLFW_KEY_UP, ImGuiKey_UpArrow},
                                                   {GLFW_KEY_DOWN, ImGuiKey_DownArrow},
                                                   {GLFW_KEY_PAGE_UP, ImGuiKey_PageUp},
                                                   {GLFW_KEY_PAGE_DOWN, ImGuiKey_PageDown},
                                                   {GLFW_KEY_HOME, ImGuiKey_Home},
                                                   {GLFW_KEY_END, ImGuiKey_End},
                                                   {GLFW_KEY_INSERT, ImGuiKey_Insert},
                                                   {GLFW_KEY_DELETE, ImGuiKey_Delete},
                                                   {GLFW_KEY_BACKSPACE, ImGuiKey_Backspace},
                                                   {GLFW_KEY_SPACE, ImGuiKey_Space},
                                                   {GLFW_KEY_ENTER, ImGuiKey_Enter},
                                                   {GLFW_KEY_ESCAPE, ImGuiKey_Escape},
                                                   {GLFW_KEY_KP_ENTER, ImGuiKey_KeypadEnter}};
    if (key >= GLFW_KEY_A && key <= GLFW_KEY_Z)
        return static_cast<ImGuiKey>(ImGuiKey_A + key - GLFW_KEY_A);
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9)
        return static_cast<ImGuiKey>(ImGuiKey_0 + key - GLFW_KEY_0);
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12)
        return static_cast<ImGuiKey>(ImGuiKey_F1 + key - GLFW_KEY_F1);
    return kNamed.contains(key) ? kNamed.at(key) : ImGuiKey_None;
}

} // namespace

void feedKey(int key, bool isDown) {
    ImGui::GetIO().AddKeyEvent(imguiKey(key), isDown);
}

void feedModifiers(int modifiers) {
    ImGuiIO& io = ImGui::GetIO();
    io.AddKeyEvent(ImGuiMod_Shift, (modifiers & GLFW_MOD_SHIFT) != 0);
    io.AddKeyEvent(ImGuiMod_Ctrl, (modifiers & GLFW_MOD_CONTROL) != 0);
    io.AddKeyEvent(ImGuiMod_Alt, (modifiers & GLFW_MOD_ALT) != 0);
}

void feedScroll(glm::vec2 amount) {
    ImGui::GetIO().AddMouseWheelEvent(amount.x, amount.y);
}

void feedPointer(glm::vec2 position, unsigned buttons) {
    ImGuiIO& io = ImGui::GetIO();
    io.ConfigInputTrickleEventQueue = false; // The window has already spread the events over frames.
    io.AddMousePosEvent(position.x, position.y);
    for (int button = 0; button < kButtons; ++button)
        io.AddMouseButtonEvent(button, (buttons >> button & 1U) != 0);
}

#endif

bool isKeyDown(int key) {
    return ImGui::IsKeyDown(imguiKey(key));
}

bool isKeyPressed(int key) {
    return ImGui::IsKeyPressed(imguiKey(key), false);
}

} // namespace isograd
