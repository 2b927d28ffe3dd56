#pragma once

#include "isograd/live_view.h"
#include "viewer/model/orbit_camera.h"

namespace isograd {

enum class Tool { Move, Rotate, Scale };

/// The handles that move, rotate or scale something, as seen by an eye. Points are on the film. A gizmo does not
/// change: a drag keeps the one that it began with.
class Gizmo {
public:
    /// Handles 0 to 2 are the axes. This one moves across the picture, or scales evenly.
    static constexpr int kCenter = 3;

    /// `size` is the length of a handle on the film.
    Gizmo(Tool tool, const ItemPlacement& placement, const OrbitCamera& eye, float size);

    Tool tool() const { return tool_; }
    /// The line that stands for a handle: one point for the centre, and none if it cannot be seen or used from here.
    std::vector<glm::vec2> outline(int handle) const;
    std::optional<int> handleAt(glm::vec2 point) const;

    /// The field of a placement that the tool changes.
    std::string field() const;
    /// That field's numbers after a handle has been dragged. Snapping gives round steps.
    glm::vec3 dragged(int handle, glm::vec2 from, glm::vec2 to, bool snaps) const;

private:
    glm::vec3 axis(int handle) const;
    /// How far along the axis the point lies that is seen nearest to a point of the film.
    float along(int handle, glm::vec2 point) const;
    glm::vec3 moved(int handle, glm::vec2 from, glm::vec2 to, bool snaps) const;
    glm::vec3 rotated(int handle, glm::vec2 from, glm::vec2 to, bool snaps) const;
    glm::vec3 scaled(int handle, glm::vec2 from, glm::vec2 to, bool snaps) const;

    Tool tool_;
    glm::vec3 position_;
    glm::mat3 rotation_;
    glm::vec3 scale_;
    OrbitCamera eye_;
    float size_;
    /// A handle's length in the world.
    float length_;
};

/// Degrees about x, then y, then z, as a placement has them.
glm::vec3 anglesOf(const glm::mat3& rotation);

} // namespace isograd
