import isograd.attributes;
import isograd.frame;
import isograd.math;
import isograd.ray;

/// Turns points of the picture into rays.
interface ICamera : IDifferentiable
{
    /// `film` is 0 at the centre, with x to the right and y = 1 at the top edge. `lens` lies in the unit disc.
    [Differentiable]
    DRay generateRay(float2 film, no_diff float2 lens);
}

/// The frame of a camera: x to its right, y up the picture, z backwards.
[Differentiable]
Frame lookAt(float3 position, float3 target, float3 up)
{
    let back = unit(position - target);
    var right = cross(unit(up), back);
    // Looking along `up` leaves the roll open. Straight down, -z is then the top of the picture, as on a map.
    if (dot(right, right) < 1e-10)
        right = cross(abs(back.z) < 0.9 ? float3(0, 0, -back.y) + float3(0, abs(back.x), 0) : float3(0, 1, 0), back);
    right = unit(right);
    return { right, cross(back, right), back };
}

/// A pinhole, or a thin lens if it has an aperture.
struct PerspectiveCamera : ICamera
{
    [Position] [Range(-10, 10)] float3 position = float3(0, 1.5, 4);
    [Position] [Range(-10, 10)] float3 target = float3(0);
    [Range(-1, 1)] float3 up = float3(0, 1, 0);
    /// The vertical field of view, in degrees.
    [Range(10, 120)] [Limits(0.001, 179)] float fov = 45;
    /// The radius of the lens.
    [Range(0, 0.5)] [Limits(0, 1e30)] float aperture = 0;
    /// The distance of the sharp plane; 0 means the target's distance.
    [Range(0, 20)] [Limits(0, 1e30)] float focus = 0;
    /// Swaps left and right, for a left-handed world.
    [OffAtZero] bool mirrored = false;

    [Differentiable]
    DRay generateRay(float2 film, no_diff float2 lens)
    {
        let frame = lookAt(position, target, up);
        film.x = mirrored ? -film.x : film.x;
        let onLens = aperture * lens;
        let sharpAt = focus > 0 ? focus : norm(target - position);
        let heading = float3(film * tan(fov * (kPi / 360)) - onLens * (1 / sharpAt), -1);
        return { position + frame.toWorld(float3(onLens, 0)), unit(frame.toWorld(heading)) };
    }
}

/// Parallel rays, which start in the plane through `position`.
struct OrthographicCamera : ICamera
{
    [Position] [Range(-10, 10)] float3 position = float3(0, 1.5, 4);
    [Position] [Range(-10, 10)] float3 target = float3(0);
    [Range(-1, 1)] float3 up = float3(0, 1, 0);
    /// The height of what the picture shows.
    [Range(0.1, 10)] [Limits(1e-9, 1e30)] float height = 2;

    [Differentiable]
    DRay generateRay(float2 film, no_diff float2 lens)
    {
        let frame = lookAt(position, target, up);
        return { position + frame.toWorld(float3(film * (height / 2), 0)), -frame.z };
    }
}

#define ANCHORS_OF_camera
#include "isograd/anchors.slangh"
