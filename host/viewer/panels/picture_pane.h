#pragma once

#include "viewer/panels/overlays.h"

namespace isograd {

/// The part of the window that shows the picture, with its mouse and its handles.
class PicturePane {
public:
    /// Acts on the mouse, runs the application's tasks and renders, so that a change shows in the same frame. Draw it
    /// after all other controls. Returns whether the picture wants another frame.
    bool draw(Application& app, const Rectangle& pane, bool isUserBusy);

    const std::vector<Layer>& layers() const { return layers_; }

private:
    struct Drag {
        Gizmo gizmo;
        int handle;
        std::string path;
        glm::vec2 start;
    };

    /// Splits the pane between the scene and the fit's target.
    void placeFit(Application& app, const Rectangle& pane);
    glm::vec2 filmAt(glm::vec2 point) const;
    glm::vec2 pointAt(glm::vec2 film) const;
    std::optional<Gizmo> gizmoOf(const Application& app) const;
    void useMouse(Application& app, bool isHovered, bool isActive);
    void navigate(Application& app, bool isHovered, bool isActive) const;
    void drawGizmo(const Gizmo& gizmo, bool isHovered) const;

    Rectangle picture_;
    std::vector<Layer> layers_;
    std::optional<Drag> drag_;
    /// The button has not moved far since it went down, and is on no handle.
    bool isClick_ = false;

    DevicePicture target_;
    std::pair<std::filesystem::path, uint64_t> targetKey_;
    std::string targetError_;
    Overlays overlays_;
};

} // namespace isograd
