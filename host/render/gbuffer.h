#pragma once

#include "image/image.h"
#include "isograd/pixels.h"
#include "program/program.h"
#include "render/film.h"

namespace isograd {

/// What the ray through each pixel's centre hits. Every buffer has row 0 first, and zeros for a miss.
class GBuffer {
public:
    explicit GBuffer(const Program& program);

    /// Returns its seconds on the device.
    double render(const View& view);

    /// float4: the unit normal in the world, and the distance along the ray.
    const Buffer& normalAndDepth() const { return normalAndDepth_; }
    /// float4: the albedo, and the object's place in the scene, counted from 1.
    const Buffer& albedoAndObject() const { return albedoAndObject_; }
    /// uint: the steps that the ray marched.
    const Buffer& marchSteps() const { return marchSteps_; }

    /// The values as they are. A single number fills red, green and blue.
    Image download(Aov aov) const;

private:
    Device& device_;
    Kernel kernel_;
    glm::uvec2 size_{};
    Buffer normalAndDepth_;
    Buffer albedoAndObject_;
    Buffer marchSteps_;
};

/// The codes that stand for such values in an 8-bit file: n / 2 + 1 / 2 for normals, depth as a share of the greatest,
/// sRGB for albedo, and a colour for each object.
Image aovCodes(Image values, Aov aov);

} // namespace isograd
