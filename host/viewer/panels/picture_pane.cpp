#include "viewer/panels/picture_pane.h"

#include "viewer/panels/widgets.h"

#include <cmath>
#include <utility>

namespace isograd {
namespace {

constexpr std::array kHandleColors = {IM_COL32(240, 84, 84, 255), IM_COL32(112, 208, 84, 255),
                                      IM_COL32(84, 144, 255, 255), IM_COL32(245, 245, 245, 255)};
constexpr ImU32 kHandleShadow = IM_COL32(0, 0, 0, 90);
/// The length of a handle, in heights of the text.
constexpr float kHandleLength = 6;
constexpr float kZoomPerNotch = 0.87F;

} // namespace

bool PicturePane::draw(Application& app, const Rectangle& pane, bool isUserBusy) {
    layers_.clear();
    picture_ = pane;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    beginPane("picture", pane, ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton("picture", toImGui(pane.size),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    const bool isHovered = ImGui::IsItemHovered();
    if (!app.showsFit && app.editor() != nullptr)
        useMouse(app, isHovered, ImGui::IsItemActive());
    if (app.editor() != nullptr && !ImGui::IsAnyItemActive())
        app.later([&app] {
            if (app.editor() != nullptr)
                app.editor()->commit();
        });
    app.runTasks();

    if (app.showsFit)
        placeFit(app, pane);
    const glm::ivec2 pixels = glm::max(glm::round(picture_.size * toGlm(ImGui::GetIO().DisplayFramebufferScale)), 1.0F);
    const bool isRendering =
        app.draw({.size = {pixels.x, pixels.y}, .isDragging = ImGui::IsAnyMouseDown(), .isUserBusy = isUserBusy});
    layers_.push_back({app.view().screen(), picture_});
    if (const std::optional<Gizmo> gizmo = gizmoOf(app))
        drawGizmo(*gizmo, isHovered);
    overlays_.draw(app, pane, picture_, isRendering);
    ImGui::End();
    return isRendering;
}

void PicturePane::placeFit(Application& app, const Rectangle& pane) {
    const std::vector<std::filesystem::path>& targets = app.editor()->outline().fitTargets;
    if (app.shownView >= targets.size())
        return;
    const std::pair key(targets[app.shownView], app.files().generation);
    if (std::exchange(targetKey_, key) != key) {
        try {
            targetError_.clear();
            target_ = app.view().fitTarget(app.shownView);
        } catch (const std::runtime_error& error) {
            targetError_ = error.what();
        }
    }
    if (!targetError_.empty()) {
        badge(targetError_, pane.corner + pane.size / 2.0F, {0.5F, 0.5F}, kErrorColor);
        return;
    }
    const glm::vec2 own(target_.width, target_.height);
    const glm::vec2 room = glm::max(glm::vec2(pane.size.x / 2 - em(1), pane.size.y - em(5)), 1.0F);
    const glm::vec2 size = glm::max(glm::floor(own * std::min(room.x / own.x, room.y / own.y)), 1.0F);
    const glm::vec2 middle = glm::floor(pane.corner + (pane.size - glm::vec2(0, size.y)) / 2.0F);
    picture_ = {glm::floor(middle - glm::vec2(size.x + em(0.3F), 0)), size};
    layers_.push_back({target_, {glm::floor(middle + glm::vec2(em(0.3F), 0)), size}});
    badge("scene", middle + glm::vec2(-size.x / 2, -em(0.3F)), {0.5F, 1});
    badge("target", middle + glm::vec2(size.x / 2, -em(0.3F)), {0.5F, 1});
}

glm::vec2 PicturePane::filmAt(glm::vec2 point) const {
    return (2.0F * (point - picture_.corner) - picture_.size) * glm::vec2(1, -1) / picture_.size.y;
}

glm::vec2 PicturePane::pointAt(glm::vec2 film) const {
    return picture_.corner + (film * glm::vec2(1, -1) * picture_.size.y + picture_.size) / 2.0F;
}

std::optional<Gizmo> PicturePane::gizmoOf(const Application& app) const {
    const std::optional<OrbitCamera> eye = app.eye();
    const std::optional<ItemPlacement> placement = app.view().placement(app.selection);
    if (!eye || !placement || !app.canEdit())
        return std::nullopt;
    return Gizmo(app.selection.isObject() ? app.tool : Tool::Move, *placement, *eye,
                 2 * em(kHandleLength) / picture_.size.y);
}

void PicturePane::useMouse(Application& app, bool isHovered, bool isActive) {
    const ImGuiIO& io = ImGui::GetIO();
    const glm::vec2 film = filmAt(toGlm(io.MousePos));
    if (isHovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
        const std::optional<Gizmo> gizmo = gizmoOf(app);
        if (const std::optional<int> handle = gizmo ? gizmo->handleAt(film) : std::nullopt)
            drag_ = {*gizmo, *handle, pathOf(app.selection) + "." + gizmo->field(), film};
        isClick_ = !drag_;
    }
    isClick_ &= !ImGui::IsMouseDragging(ImGuiMouseButton_Left, em(0.25F));
    if (!io.MouseDown[ImGuiMouseButton_Left]) {
        if (std::exchange(isClick_, false))
            app.pick((toGlm(io.MousePos) - picture_.corner) / picture_.size);
        drag_.reset();
    }
    if (!drag_) {
        navigate(app, isHovered, isActive && !isClick_);
    } else if (toGlm(io.MouseDelta) != glm::vec2(0)) {
        const glm::vec3 numbers = drag_->gizmo.dragged(drag_->handle, drag_->start, film, io.KeyCtrl);
        app.later([&app, path = drag_->path, numbers] { app.editor()->drag(path, {numbers.x, numbers.y, numbers.z}); });
    }
}

void PicturePane::navigate(Application& app, bool isHovered, bool isActive) const {
    const ImGuiIO& io = ImGui::GetIO();
    const glm::vec2 drag = isActive ? toGlm(io.MouseDelta) * glm::vec2(2, -2) / picture_.size.y : glm::vec2(0);
    const float notches = isHovered ? io.MouseWheel : 0;
    std::optional<OrbitCamera> eye = app.eye();
    if (!eye || (drag == glm::vec2(0) && notches == 0))
        return;
    if (io.MouseDown[ImGuiMouseButton_Left] && !io.KeyShift)
        eye->orbit(drag);
    else
        eye->pan(drag);
    eye->zoom(std::pow(kZoomPerNotch, notches));
    app.settings.eye = eye->pose();
}

void PicturePane::drawGizmo(const Gizmo& gizmo, bool isHovered) const {
    const int pointed = isHovered ? gizmo.handleAt(filmAt(toGlm(ImGui::GetIO().MousePos))).value_or(-1) : -1;
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (int handle = 0; handle <= Gizmo::kCenter; ++handle) {
        std::vector<ImVec2> line;
        for (const glm::vec2 film : gizmo.outline(handle))
            line.push_back(toImGui(pointAt(film)));
        if (line.empty())
            continue;
        const bool isLit = handle == (drag_ ? drag_->handle : pointed);
        const ImU32 color = isLit ? IM_COL32(255, 232, 110, 255) : kHandleColors.at(static_cast<size_t>(handle));
        const glm::vec2 tip = toGlm(line.back());
        for (const auto& [ink, width] : {std::pair(kHandleShadow, em(0.32F)), std::pair(color, em(0.18F))}) {
            canvas.AddPolyline(line.data(), static_cast<int>(line.size()), ink, 0, width);
            if (handle == Gizmo::kCenter)
                canvas.AddCircle(line.back(), em(0.55F), ink, 0, width);
        }
        if (handle == Gizmo::kCenter || gizmo.tool() == Tool::Rotate)
            continue;
        const glm::vec2 ahead = em(0.4F) * glm::normalize(tip - toGlm(line.front()));
        const glm::vec2 aside(-ahead.y, ahead.x);
        if (gizmo.tool() == Tool::Scale)
            canvas.AddRectFilled(toImGui(tip - em(0.35F)), toImGui(tip + em(0.35F)), color, em(0.1F));
        else
            canvas.AddTriangleFilled(toImGui(tip - ahead - aside), toImGui(tip + 1.6F * ahead),
                                     toImGui(tip - ahead + aside), color);
    }
}

} // namespace isograd
