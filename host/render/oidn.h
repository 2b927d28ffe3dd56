#pragma once

#include "render/denoiser_features.h"

#include <glm/vec4.hpp>

#include <memory>

namespace isograd {

/// Intel's Open Image Denoise, version 2, which is loaded at run time so that isograd does not need it.
class OpenImageDenoise {
public:
    /// Throws SystemError, with advice, if it is not installed.
    OpenImageDenoise();
    ~OpenImageDenoise();

    /// The picture's float4 pixels with their colours denoised. `own` has the picture's samples, and `features` no
    /// fewer.
    std::vector<glm::vec4> denoise(const Buffer& picture, const DenoiserFeatures& own, const DenoiserFeatures& features,
                                   glm::uvec2 size) const;

private:
    struct Library;
    std::unique_ptr<Library> library_;
};

} // namespace isograd
