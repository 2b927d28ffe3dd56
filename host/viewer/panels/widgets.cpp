#include "viewer/panels/widgets.h"

#include "viewer/model/helpers.h"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace isograd {
namespace {

bool editColor(std::span<float> color, glm::vec2 range, const char* format) {
    const float width = ImGui::CalcItemWidth();
    // The picker shows sRGB, as the eye expects, and what is brighter than white keeps its strength.
    float strength = std::max({color[0], color[1], color[2], 1.0F});
    glm::vec3 shown = glm::convertLinearToSRGB(glm::make_vec3(color.data()) / strength);
    if (ImGui::ColorButton("swatch", {shown[0], shown[1], shown[2], 1}, ImGuiColorEditFlags_NoTooltip))
        ImGui::OpenPopup("picker");
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    ImGui::SetNextItemWidth(width - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemInnerSpacing.x);
    bool hasChanged = ImGui::DragFloat3("##channels", color.data(), (range.y - range.x) / 300, 0, FLT_MAX, format);
    if (!ImGui::BeginPopup("picker"))
        return hasChanged;
    bool isPicked = ImGui::ColorPicker3("##picker", glm::value_ptr(shown),
                                        ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_DisplayHex);
    if (range.y > 1)
        isPicked |= ImGui::SliderFloat("##strength", &strength, 1, range.y, "strength %.1f");
    for (int i = 0; isPicked && i < 3; ++i)
        color[i] = tidy(strength * glm::convertSRGBToLinear(shown)[i], 0.002F * strength);
    ImGui::EndPopup();
    return hasChanged || isPicked;
}

/// Enough for a few hundred steps across the range, and for a small number not to read as zero.
int decimalsFor(std::span<const float> numbers, float rangeWidth) {
    int decimals = std::clamp(static_cast<int>(3.1F - std::log10(rangeWidth)), 1, 8);
    for (const float number : numbers)
        if (std::abs(number) > 1e-5F)
            decimals = std::max(decimals, static_cast<int>(std::ceil(-std::log10(std::abs(number)) - 1e-3F)));
    return decimals;
}

bool editFlags(std::span<float> numbers) {
    bool hasChanged = false;
    for (float& number : numbers) {
        bool isOn = number != 0;
        ImGui::PushID(static_cast<int>(&number - numbers.data()));
        if (&number != numbers.data())
            ImGui::SameLine();
        hasChanged |= ImGui::Checkbox("##flag", &isOn);
        ImGui::PopID();
        number = isOn ? 1 : 0;
    }
    return hasChanged;
}

} // namespace

void beginPane(const char* name, const Rectangle& place, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(toImGui(place.corner));
    ImGui::SetNextWindowSize(toImGui(place.size));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
}

void centerNextWindow() {
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
}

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

void heading(const std::string& text) {
    ImGui::PushFont(headingFont());
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopFont();
}

void paragraph(const std::string& text, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::PushTextWrapPos();
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void tooltip(const std::string& text) {
    if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(26));
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void labelRow(const std::string& label, const std::string& doc, float reserved) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label.c_str());
    tooltip(doc);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), em(6)));
    ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - reserved, em(2)));
}

bool toggleButton(const char* label, bool isOn, const std::string& tip) {
    ImGui::PushStyleColor(ImGuiCol_Button, isOn ? kAccentColor : ImGui::GetColorU32(ImGuiCol_Button));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, isOn ? kAccentColor : ImGui::GetColorU32(ImGuiCol_ButtonHovered));
    const bool isPressed = ImGui::Button(label);
    ImGui::PopStyleColor(2);
    tooltip(tip);
    return isPressed;
}

void badge(const std::string& text, glm::vec2 at, glm::vec2 pivot, ImU32 color) {
    const float widest = ImGui::GetWindowWidth() - em(3);
    const glm::vec2 padding(em(0.55F), em(0.3F));
    const glm::vec2 size = toGlm(ImGui::CalcTextSize(text.c_str(), nullptr, false, widest)) + 2.0F * padding;
    const glm::vec2 corner = glm::floor(at - pivot * size);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(toImGui(corner), toImGui(corner + size), IM_COL32(16, 17, 20, 215), em(0.3F));
    canvas.AddText(nullptr, 0, toImGui(corner + padding), color, text.c_str(), nullptr, widest);
}

std::string typeLabel(const TypeDescription& type) {
    return type.name == type.structName ? type.name : type.name + " (many parts)";
}

bool editNumbers(Property& property) {
    const std::span<float> numbers = property.numbers;
    if (property.kind == Property::Kind::Flags)
        return editFlags(numbers);
    const bool isWhole = property.kind == Property::Kind::Integers;
    const bool isColor = property.isColor && numbers.size() == 3;
    const float usualEnd = isWhole ? 30.0F : isColor ? 1.0F : 3.0F;
    const glm::vec2 range = property.range ? glm::make_vec2(property.range->data()) : glm::vec2(0, usualEnd);
    const float width = std::max(range.y - range.x, 1e-6F);
    const std::string format = fmt::format("%.{}f", isWhole ? 0 : decimalsFor(numbers, width));

    bool hasChanged = false;
    if (isColor)
        hasChanged = editColor(numbers, range, format.c_str());
    else if (property.range && numbers.size() == 1)
        hasChanged = ImGui::SliderFloat("##number", numbers.data(), range.x, range.y, format.c_str());
    else
        hasChanged =
            ImGui::DragScalarN("##numbers", ImGuiDataType_Float, numbers.data(), static_cast<int>(numbers.size()),
                               width / 600, nullptr, nullptr, format.c_str());
    for (float& number : numbers) {
        number = isWhole ? std::round(number) : number + 0.0F;
        if (property.limits)
            number = std::clamp(number, property.limits->front(), property.limits->back());
    }
    return hasChanged && !(property.isNeverZero && std::ranges::count(numbers, 0.0F) > 0);
}

} // namespace isograd
