#pragma once

#include "isograd/view_settings.h"
#include "render/denoiser.h"
#include "render/gbuffer.h"

#include <glm/mat4x4.hpp>

namespace isograd {

/// The light of earlier frames, which follows the camera and the objects to this frame's pixels.
class LightHistory final : public ILightMemory {
public:
    explicit LightHistory(const Program& program);

    /// Call it when the scene has changed and the G-buffer shows that, before the denoiser runs. It forgets all if the
    /// camera's rays are unknown. Returns its seconds on the device.
    double advance(const GBuffer& gbuffer, glm::uvec2 size);

    double blend(const Buffer& light, uint32_t samples, const Buffer& blended) override;

private:
    /// As in kernels/light_history.slang.
    struct Eye {
        glm::vec4 position{0};
        glm::vec4 right{0};
        glm::vec4 up{0};
        glm::vec4 back{0};
        glm::ivec4 size{0};
    };

    /// What a frame leaves for the next.
    struct Moment {
        Eye eye;
        std::vector<glm::mat4> placements;
        Buffer points;
        Buffer light;
        bool hasLight = false;
    };

    static Eye eyeOf(const std::optional<CameraPose>& pose, glm::uvec2 size);
    void reserve(Buffer& buffer, size_t bytes);
    void uploadMotions();

    const Program& program_;
    Kernel reproject_;
    Kernel judge_;
    Kernel blend_;
    KernelChain blending_;
    Moment last_;
    Moment now_;
    Buffer motions_;
    Buffer carried_;
    Buffer changes_;
};

} // namespace isograd
