import isograd.attributes;
import isograd.image;
import isograd.light;
import isograd.math;
import isograd.sampling.warps;

/// Nearer than this to the vertical, a direction has no longitude.
static const float kNearPole = 1e-7;

/// `atan2` to a float's precision, for finite numbers. A driver's own has branches for infinities, and so is
/// longer, and is computed again for each method that asks about one direction.
[Differentiable]
float plainAtan2(float y, float x)
{
    let isSteep = fold(y) > fold(x);
    let t = (isSteep ? fold(x) : fold(y)) / larger(isSteep ? fold(y) : fold(x), 1e-18);
    let s = t * t;
    // The odd polynomial of least greatest error over [0, 1].
    let tail = 0.097942311 + s * (-0.057773538 + s * (0.023040098 + s * -0.004355395));
    let inOctant = t + t * s * (-0.333316590 + s * (0.199627038 + s * (-0.139765809 + s * tail)));
    let inQuadrant = isSteep ? kPi / 2 - inOctant : inOctant;
    return (x < 0 ? kPi - inQuadrant : inQuadrant) * (y < 0 ? -1 : 1);
}

/// A sky from a latitude-longitude picture. Its top row is +y, its centre column looks along -z, and +x is at three
/// quarters of its width. It is importance sampled.
struct ImageSky : IEnvironment
{
    /// An EXR, HDR, PFM, PNG, JPEG, TIFF or WebP file.
    no_diff Image file;
    /// Multiplies the colour.
    [Color] [Range(0, 4)] [Limits(0, 1e30)] float3 scale = float3(1);
    /// Degrees about +y, in the same sense as an object's rotation.
    [Rotation] [Range(-180, 180)] float rotation = 0;

    [Differentiable]
    float3 radiance(float3 direction)
    {
        return scale * file.bilinear(coordinates(direction), 0, ImageRows.Clamped);
    }

    override bool isSampled()
    {
        return true;
    }

    override float3 sample(float2 u)
    {
        let uv = file.sample(u);
        let around = sampleCircle(frac(uv.x - rotation / 360)) * sin(kPi * uv.y);
        return float3(around.y, cos(kPi * uv.y), -around.x);
    }

    override float pdf(float3 direction)
    {
        return file.density(coordinates(direction)) / (2 * kPi * kPi * max(length(direction.xz), kNearPole));
    }

    override float3 blurred(float3 direction, float angle)
    {
        return scale * file.trilinear(coordinates(direction), angle / kPi * file.size().y, ImageRows.Clamped);
    }

    [Differentiable]
    float2 coordinates(float3 direction)
    {
        let level = norm(direction.xz);
        let longitude = level > kNearPole ? plainAtan2(direction.x, -direction.z) : 0;
        return float2(0.5 + longitude / (2 * kPi) + rotation / 360, plainAtan2(level, direction.y) / kPi);
    }
}

#define ANCHORS_OF_lights_image_sky
#include "isograd/anchors.slangh"
