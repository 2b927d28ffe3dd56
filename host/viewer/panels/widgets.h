#pragma once

// Small controls that the panels share.

#include "isograd/outline.h"
#include "isograd/types.h"
#include "viewer/window/layer.h"
#include "viewer/window/theme.h"

#include <string>

namespace isograd {

inline ImVec2 toImGui(glm::vec2 point) {
    return {point.x, point.y};
}

inline glm::vec2 toGlm(ImVec2 point) {
    return {point.x, point.y};
}

/// A length in heights of the text.
inline float em(float count) {
    return count * ImGui::GetFontSize();
}

/// Begins a bare window that fills a part of the screen. End it with ImGui::End.
void beginPane(const char* name, const Rectangle& place, ImGuiWindowFlags flags = 0);

void centerNextWindow();
/// A question is open for as long as it is asked. If this returns true, end it with ImGui::EndPopup.
bool beginQuestion(const std::string& title, bool isAsked);

void heading(const std::string& text);
/// Wraps at the window's edge.
void paragraph(const std::string& text, ImU32 color = ImGui::GetColorU32(ImGuiCol_TextDisabled));
/// Shows the text while the pointer is over the last control.
void tooltip(const std::string& text);
/// Starts a line with a label, and gives the next control the rest of it less `reserved`.
void labelRow(const std::string& label, const std::string& doc = {}, float reserved = 0);
/// A button that is lit while it is on.
bool toggleButton(const char* label, bool isOn, const std::string& tip = {});
/// Text on a dark patch, over the picture. `pivot` is the point of the patch, from 0 to 1, that lies at `at`.
void badge(const std::string& text, glm::vec2 at, glm::vec2 pivot, ImU32 color = IM_COL32(235, 237, 240, 255));

/// Tells an operator over many parts from the one over two, which a scene calls by the same name.
std::string typeLabel(const TypeDescription& type);

/// The control that suits a property's kind, range and use as a colour. It keeps the numbers within the limits, and
/// tells whether they have changed.
bool editNumbers(Property& property);

} // namespace isograd
