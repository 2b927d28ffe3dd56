#pragma once

#include "scene/settings.h"
#include "viewer/model/orbit_camera.h"

namespace isograd {

/// What the picture shows. slang/kernels/view_display.slang has the same.
enum class ViewChannel : uint32_t { Color, Normals, Depth, Steps, Slice };

/// Whether the picture is made from the G-buffer, and not from the renderer's samples.
constexpr bool showsGBuffer(ViewChannel channel) {
    return channel != ViewChannel::Color && channel != ViewChannel::Slice;
}

/// Where the distance field is cut.
struct Slice {
    int axis = 2;
    /// From -1 to 1 across the selected object, or across the scene if there is none.
    float offset = 0;

    bool operator==(const Slice&) const = default;
};

/// Numbers by path, which are shown in place of the editor's.
using Overlay = std::vector<std::pair<std::string, float>>;

/// How the scene is being looked at. None of it is saved or undone.
struct ViewSettings {
    /// These three replace the scene's own, where they are set.
    std::optional<Integrator> integrator;
    std::optional<OrbitCamera> eye;
    /// A comparison with no values turns the scene's own off.
    std::optional<Comparison> comparison;

    ViewChannel channel = ViewChannel::Color;
    Slice slice;
    bool denoises = false;
    /// In stops, added to the scene's.
    float exposure = 0;
    uint32_t samplesPerFrame = 1;
    /// A shader's values are already sRGB.
    bool isEncoded = false;

    /// The picture's width over its height. If that is less than the scene's, the camera's `fov` widens until all that
    /// `render` would show is in view. 0 leaves it as it is.
    float aspect = 0;

    float time = 0;
    bool isPlaying = false;
};

} // namespace isograd
