#pragma once

#include "base/stopwatch.h"
#include "live/display.h"
#include "live/live_scene.h"
#include "render/shader_runner.h"

namespace isograd {

/// A ViewFrame in the live scene's own terms.
struct Frame {
    glm::uvec2 size{1, 1};
    /// Another number means that the scene has changed.
    uint64_t version = 0;
    std::optional<size_t> selectedObject;
    std::optional<size_t> fitView;
    uint32_t mostSamples = 1;
    bool isDragging = false;
    bool isUserBusy = false;
};

struct FrameStatistics {
    glm::uvec2 size{};
    uint32_t samples = 0;
    /// Of the last frame that rendered.
    uint32_t newSamples = 0;
    double deviceSeconds = 0;
    uint64_t badSamples = 0;
};

/// Renders a little for each frame of the window. A change starts the picture afresh, with as few pixels as keep the
/// controls responsive; once nothing moves, it gets all its pixels and then more and more samples.
class Viewport {
public:
    explicit Viewport(Context& context) : device_(context.device()), display_(context) {}

    /// Both return whether the screen has changed.
    bool draw(const LiveScene& live, const ViewSettings& settings, const Frame& frame);
    bool draw(ShaderRunner& shader, const ViewSettings& settings, const Frame& frame);

    /// The object that is seen at a point of the last frame, counted from its top left corner to (1, 1). The scene must
    /// be the one that was drawn, and have a G-buffer.
    std::optional<size_t> objectAt(const LiveScene& live, glm::vec2 point);

    const Display& display() const { return display_; }
    const FrameStatistics& statistics() const { return statistics_; }
    /// Whether the picture has all its pixels.
    bool isSharp() const { return divisor_ == 1; }

private:
    /// Chooses the size to render at, and tells whether the picture starts afresh.
    bool restarts(const Frame& frame);
    void recordCost(double seconds, uint32_t samples);
    double addSamples(const LiveScene& live, const ViewSettings& settings, const Frame& frame, uint32_t wanted);
    double renderGBuffer(const LiveScene& live);
    /// Tells whether any of the settings that only the display depends on has changed.
    bool restyles(const ViewSettings& settings, const Frame& frame);

    Device& device_;
    Display display_;
    FrameStatistics statistics_;

    Frame frame_;
    ViewSettings settings_;
    View view_;
    Stopwatch sinceChange_;
    /// The window has this many pixels along each side for one that is rendered.
    float divisor_ = 1;
    /// Wall-clock seconds for one sample of one pixel. The first guess is a slow device's.
    double sampleSeconds_ = 1e-6;
    bool hasGBuffer_ = false;
    bool hasSlice_ = false;
    uint32_t denoisedSamples_ = 0;
    uint32_t restartCount_ = 0;
    Buffer shaderPixels_;
};

} // namespace isograd
