#pragma once

// A scene with one shape from a module, in colours that are easy to find in a picture.

#include "base/text.h"
#include "image/image.h"
#include "support/support.h"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <functional>

namespace isograd::test {

/// Keys that are appended go into its `[render]`.
constexpr const char* kPebbleScene = R"(# A pebble under a white sky.
format = 1
modules = ["pebble.slang"]

[camera]
position = [0, 0, 4]
target = [0, 0, 0]
fov = 40

[environment]
color = 1

[objects.stone]
shape = { type = "Pebble" } # keep me
material = { color = [0.8, 0, 0.8] }

[render]
size = [48, 64]
)";

/// A module whose distance is this expression, on line 7.
inline std::string pebbleModule(const std::string& distance = "norm(p) - radius") {
    return replaceAll(R"(import isograd;
struct Pebble : ISDF
{
    [Range(0.1, 1)] float radius = 0.5;
    [Differentiable] float dist(float3 p)
    {
        return DISTANCE;
    }
})",
                      "DISTANCE", distance);
}

/// A compute shader that paints the lower half of its picture with this expression, and the upper half black.
inline std::string halfShader(const std::string& color) {
    return replaceAll(R"(RWTexture2D<float4> result;
uniform float4 _TexelSize;
uniform float _Time;
[shader("compute")] [numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    result[id.xy] = float4(id.y < _TexelSize.w / 2 ? COLOR : float3(0), 1);
})",
                      "COLOR", color);
}

/// The pixels of a picture that have some colour.
struct Patch {
    int area = 0;
    glm::vec2 center{0};

    static Patch of(const Image& codes, const std::function<bool(glm::vec3)>& belongs, int columns = kMaxImageSide) {
        Patch patch;
        glm::dvec2 sum(0);
        for (int y = 0; y < codes.height(); ++y)
            for (int x = 0; x < std::min(codes.width(), columns); ++x)
                if (belongs(codes.at(x, y))) {
                    ++patch.area;
                    sum += glm::dvec2(x, y) + 0.5;
                }
        patch.center = sum / static_cast<double>(std::max(patch.area, 1));
        return patch;
    }
};

inline bool isMagenta(glm::vec3 codes) {
    return codes.r > 0.5F && codes.b > 0.5F && codes.g < 0.25F;
}

inline bool isOutline(glm::vec3 codes) {
    return codes.r > 0.98F && std::abs(codes.g - 0.62F) < 0.01F && std::abs(codes.b - 0.1F) < 0.01F;
}

/// No wait should come near this. It only ends a test that would otherwise hang.
constexpr double kPatienceSeconds = 300;

} // namespace isograd::test
