#pragma once

#include "isograd/device.h"
#include "isograd/scene_source.h"

#include <array>
#include <functional>

namespace isograd {

/// Told, a line at a time, what the viewer has loaded, changed and saved, and what has gone wrong.
using Report = std::function<void(const std::string&)>;

struct ViewerOptions {
    /// A scene, or a compute shader.
    SceneSource source;
    std::array<int, 2> windowSize = {1280, 800};
    /// For a shader that has several.
    std::string entryPoint;
    /// As in EngineOptions.
    std::string device;
    std::function<void(const DeviceInfo&)> onDeviceOpened;
    Report report;
};

/// Shows a window until the user quits.
void runViewer(const ViewerOptions& options);

} // namespace isograd
