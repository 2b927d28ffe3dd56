#pragma once

// How a LiveView looks at its scene. None of it is saved or undone.

#include "isograd/geometry.h"
#include "isograd/rendering.h"
#include "isograd/tensor.h"

#include <map>
#include <memory>

namespace isograd {

/// What it takes to move a camera, and to draw over its picture.
struct CameraPose {
    Float3 position = {0, 0, 1};
    Float3 target = {};
    Float3 up = {0, 1, 0};
    /// Half the height of the picture at the target.
    float halfHeight = 1;
    bool isOrthographic = false;
    /// Left and right are swapped.
    bool isMirrored = false;

    bool operator==(const CameraPose&) const = default;
};

/// What the picture shows. slang/kernels/view_display.slang has the same.
enum class ViewChannel : std::uint32_t { Color, Normals, Depth, Steps, Slice };

/// Where the distance field is cut.
struct Slice {
    int axis = 2;
    /// From -1 to 1 across the selected object, or across the scene if there is none.
    float offset = 0;

    bool operator==(const Slice&) const = default;
};

/// Single numbers by path.
using Overlay = std::vector<std::pair<std::string, float>>;

/// Whole tensors by path.
using TensorOverlay = std::map<std::string, std::shared_ptr<const TensorValues>>;

struct ViewSettings {
    /// These five replace the scene's own, where they are set.
    std::optional<Integrator> integrator = {};
    std::optional<CameraPose> eye = {};
    /// A comparison with no values turns the scene's own off.
    std::optional<Comparison> comparison = {};
    Overlay overlay = {};
    TensorOverlay tensors = {};

    /// In seconds.
    float time = 0;
    ViewChannel channel = ViewChannel::Color;
    Slice slice = {};
    bool denoises = false;
    /// In stops, added to the scene's.
    float exposure = 0;
    std::uint32_t samplesPerFrame = 1;
    /// A shader's values are already sRGB.
    bool isEncoded = false;
};

/// What one frame is to show.
struct ViewFrame {
    /// In pixels. If it is narrower than the scene's picture, the camera's `fov` widens until all of that is in view.
    std::array<int, 2> size = {640, 360};
    /// It gets an outline, or is the one that a slice cuts.
    std::optional<std::string> selectedObject = {};
    /// One of the fit's views, path traced, in place of the scene's camera and most settings.
    std::optional<std::size_t> fitView = {};
    /// Accumulation ends here, to leave the device to other work.
    std::uint32_t mostSamples = 1U << 16;
    /// A button is held, so the picture stays coarse for longer.
    bool isDragging = false;
    /// There has just been input. Samples that would hold up the controls wait until there is none.
    bool isUserBusy = false;
    /// Compiles what `LiveView::clearance` needs.
    bool needsClearance = false;
};

} // namespace isograd
