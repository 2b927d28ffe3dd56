#pragma once

#include "live/light_history.h"
#include "live/probes.h"
#include "render/renderer.h"

namespace isograd {

/// The kernels beside the integrator's, as bits. Each is compiled only when it is wanted. `kSteady`
/// asks for the integrator with `Haste::ManyPictures`.
enum Extra : uint32_t { kGBuffer = 1, kDenoiser = 2, kSlice = 4, kGround = 8, kSteady = 16 };

/// What a live scene takes from the way it is looked at.
struct ScenePose {
    float time = 0;
    std::optional<CameraPose> eye;
    /// The picture's width over its height. If that is less than the scene's, the camera's `fov` widens until all that
    /// `render` would show is in view. 0 leaves it as it is.
    float aspect = 0;

    bool operator==(const ScenePose&) const = default;
};

/// Whether the picture is made from the G-buffer, and not from the renderer's samples.
constexpr bool showsGBuffer(ViewChannel channel) {
    return channel != ViewChannel::Color && channel != ViewChannel::Slice;
}

/// A scene on the device with all that the window needs of it: one strip, or one for each value of a comparison.
class LiveScene {
public:
    struct Strip {
        /// The scene before it was posed.
        Scene scene;
        std::unique_ptr<Program> program;
        std::unique_ptr<Renderer> renderer;
        std::unique_ptr<GBuffer> gbuffer;
        std::unique_ptr<LightHistory> history;
        std::unique_ptr<Denoiser> denoiser;
        std::unique_ptr<DistanceSlice> slice;
        std::unique_ptr<GroundProbe> ground;
    };

    /// Compiles, and so belongs on a thread of its own. Nothing else here compiles.
    LiveScene(Context& context, std::vector<Scene> scenes, uint32_t extras);

    /// Whether these are the scenes that it has.
    bool holds(const std::vector<Scene>& scenes) const;
    /// Takes these scenes in place of its own if they differ only in numbers, and tells whether it did.
    bool adopt(std::vector<Scene> scenes, const ScenePose& pose);
    void setPose(const ScenePose& pose);

    bool has(uint32_t extras) const { return (extras_ & extras) == extras; }
    const std::vector<Strip>& strips() const { return strips_; }
    /// The first strip's.
    const Program& program() const { return *strips_.front().program; }
    std::optional<size_t> objectIndex(const std::string& name) const;

private:
    std::vector<Strip> strips_;
    uint32_t extras_;
};

} // namespace isograd
