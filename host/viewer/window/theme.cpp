#include "viewer/window/theme.h"

#include <array>
#include <filesystem>

namespace isograd {
namespace {

/// Where Debian, Fedora, Arch and openSUSE keep DejaVu. Without it, Dear ImGui's own font serves.
constexpr std::array kFontFolders = {"truetype/dejavu", "dejavu-sans-fonts", "dejavu-sans-mono-fonts", "TTF",
                                     "truetype"};
/// Latin, Greek and Cyrillic, and punctuation.
constexpr std::array<ImWchar, 7> kGlyphs = {0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2026, 0};

void addFont(const char* name, float size) {
    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    for (const char* folder : kFontFolders) {
        const std::filesystem::path file = std::filesystem::path("/usr/share/fonts") / folder / name;
        if (std::error_code error; std::filesystem::is_regular_file(file, error)) {
            fonts.AddFontFromFileTTF(file.c_str(), size, nullptr, kGlyphs.data());
            return;
        }
    }
    ImFontConfig config;
    config.SizePixels = size * 13 / 15;
    fonts.AddFontDefault(&config);
}

void paint(std::initializer_list<ImGuiCol> roles, ImU32 color) {
    for (const ImGuiCol role : roles)
        ImGui::GetStyle().Colors[role] = ImGui::ColorConvertU32ToFloat4(color);
}

} // namespace

void applyTheme(float scale) {
    addFont("DejaVuSans.ttf", 15 * scale);
    addFont("DejaVuSans-Bold.ttf", 15 * scale);
    addFont("DejaVuSansMono.ttf", 14 * scale);

    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {10, 8};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.ItemInnerSpacing = {4, 4};
    style.IndentSpacing = 10;
    style.ScrollbarSize = 11;
    style.GrabMinSize = 8;
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = style.ChildRounding = 4;
    style.ScaleAllSizes(scale);

    paint({ImGuiCol_Text}, IM_COL32(222, 225, 230, 255));
    paint({ImGuiCol_TextDisabled}, IM_COL32(140, 146, 156, 255));
    paint({ImGuiCol_WindowBg, ImGuiCol_Tab}, IM_COL32(34, 36, 41, 255));
    paint({ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg}, IM_COL32(25, 26, 30, 255));
    paint({ImGuiCol_PopupBg}, IM_COL32(29, 31, 35, 255));
    paint({ImGuiCol_Border, ImGuiCol_Separator}, IM_COL32(60, 63, 71, 255));
    paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive}, IM_COL32(51, 54, 62, 255));
    paint({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
           ImGuiCol_TabHovered, ImGuiCol_TabActive},
          IM_COL32(66, 71, 82, 255));
    paint({ImGuiCol_Header}, IM_COL32(48, 80, 128, 255));
    paint({ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram}, kAccentColor);
    paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive}, IM_COL32(110, 165, 245, 255));
    paint({ImGuiCol_PlotLines}, kSelectionColor);
    paint({ImGuiCol_ModalWindowDimBg}, IM_COL32(0, 0, 0, 120));
}

ImFont* headingFont() {
    return ImGui::GetIO().Fonts->Fonts[1];
}

ImFont* codeFont() {
    return ImGui::GetIO().Fonts->Fonts[2];
}

} // namespace isograd
