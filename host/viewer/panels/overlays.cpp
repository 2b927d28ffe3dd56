#include "viewer/panels/overlays.h"

#include "viewer/model/helpers.h"
#include "viewer/panels/widgets.h"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <cmath>
#include <utility>

namespace isograd {
namespace {

void drawProblem(const std::string& problem, const Rectangle& pane) {
    const float margin = em(0.7F);
    const float width = pane.size.x - 2 * margin;
    ImGui::SetNextWindowPos({pane.corner.x + margin, pane.corner.y + pane.size.y - em(2.8F)}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, pane.size.y / 2});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(56, 20, 22, 245));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.3F));
    ImGui::Begin("problem", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PushFont(codeFont());
    paragraph(problem, IM_COL32(255, 214, 208, 255));
    ImGui::PopFont();
    ImGui::End();
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
}

void drawStripLabels(const std::vector<std::string>& labels, const Rectangle& picture) {
    const float width = picture.size.x / static_cast<float>(labels.size());
    for (size_t i = 0; i < labels.size(); ++i) {
        const glm::vec2 top = picture.corner + glm::vec2(std::floor(width * static_cast<float>(i)), 0);
        if (i > 0)
            ImGui::GetWindowDrawList()->AddLine(toImGui(top), {top.x, top.y + picture.size.y},
                                                IM_COL32(255, 255, 255, 110));
        badge(labels[i], top + glm::vec2(width / 2, em(0.7F)), {0.5F, 0});
    }
}

/// How to read the colours of a debug view.
std::string legendOf(const Application& app, const PictureStatus& status) {
    if (app.editor() == nullptr || app.showsFit)
        return {};
    if (app.settings.channel == ViewChannel::Steps)
        return "Steps of the march: blue 1, red 15, yellow 100, white 255";
    if (app.settings.channel == ViewChannel::Slice && status.contourSpacing)
        return fmt::format("Blue is inside, with a contour every {:g}", *status.contourSpacing);
    return {};
}

} // namespace

void Overlays::draw(const Application& app, const Rectangle& pane, const Rectangle& picture, bool isRendering) {
    const double before = std::exchange(lastFrame_, clockSeconds());
    if (isRendering && wasRendering_)
        frameSeconds_ = glm::mix(frameSeconds_, lastFrame_ - before, frameSeconds_ == 0 ? 1 : 0.3);
    wasRendering_ = isRendering;

    const float margin = em(0.7F);
    const glm::vec2 bottomLeft = pane.corner + glm::vec2(margin, pane.size.y - margin);
    const PictureStatus status = app.view().picture();
    if (status.exists) {
        const std::string pace =
            isRendering && frameSeconds_ > 0 ? fmt::format("{:.1f} fps", 1 / frameSeconds_) : "idle";
        const std::string lost =
            status.statistics.badSamples > 0 ? fmt::format("  ·  {} bad samples", status.statistics.badSamples) : "";
        badge(fmt::format("{}  ·  {:.1f} ms on the device  ·  {} spp  ·  {}×{}{}", pace,
                          1000 * status.statistics.deviceSeconds, status.samples, status.size[0], status.size[1], lost),
              bottomLeft, {0, 1});
        drawStripLabels(status.labels, picture);
        if (const std::string legend = legendOf(app, status); !legend.empty())
            badge(legend, bottomLeft - glm::vec2(0, em(1.9F)), {0, 1});
    }
    const float top = pane.corner.y + margin + (status.labels.empty() ? 0 : em(2.2F));
    if (const std::optional<double> seconds = app.view().busySeconds())
        badge(fmt::format("Compiling{}...  {:.0f} s", status.isCurrent && !app.files().isReading ? " tools" : "",
                          *seconds),
              status.exists ? glm::vec2(pane.corner.x + pane.size.x - margin, top) : pane.corner + pane.size / 2.0F,
              status.exists ? glm::vec2(1, 0) : glm::vec2(0.5F), kSelectionColor);
    if (const std::string notice = app.notice(); !notice.empty())
        badge(notice, {bottomLeft.x, top}, {0, 0}, app.isNoticeAnError() ? kErrorColor : kGoodColor);
    if (const std::string problem = app.view().problem(); !problem.empty())
        drawProblem(problem, pane);
}

} // namespace isograd
