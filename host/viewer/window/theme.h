#pragma once

#include <imgui.h>

namespace isograd {

constexpr ImU32 kAccentColor = IM_COL32(58, 118, 208, 255);
constexpr ImU32 kSelectionColor = IM_COL32(255, 176, 60, 255);
constexpr ImU32 kErrorColor = IM_COL32(255, 128, 116, 255);
constexpr ImU32 kGoodColor = IM_COL32(128, 212, 140, 255);

/// Sets the colours, sizes and fonts of the current Dear ImGui context.
void applyTheme(float scale);

ImFont* headingFont();
ImFont* codeFont();

} // namespace isograd
