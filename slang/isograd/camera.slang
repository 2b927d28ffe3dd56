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

    /// The derivative of that ray along a `change` of `film`. Without it, isograd takes `fwd_diff` of the whole camera,
    /// which also carries the zero derivatives of all its fields.
    Optional<DRay> rayChange(float2 film, float2 change, float2 lens)
    {
        return none;
    }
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
        return { position + frame.toWorld(float3(aperture * lens, 0)), unit(frame.toWorld(heading(film, lens))) };
    }

    override Optional<DRay> rayChange(float2 film, float2 change, float2 lens)
    {
        let frame = lookAt(position, target, up);
        let way = diffPair(frame.toWorld(heading(film, lens)), frame.toWorld(float3(change * spread(), 0)));
        return DRay(float3(0), fwd_diff(unit<3>)(way).d);
    }

    /// In the camera's frame, with a z of -1.
    [Differentiable]
    float3 heading(float2 film, no_diff float2 lens)
    {
        let sharpAt = focus > 0 ? focus : norm(target - position);
        return float3(film * spread() - aperture * lens * (1 / sharpAt), -1);
    }

    /// The heading's change for each unit of the film.
    [Differentiable]
    float2 spread()
    {
        return float2(mirrored ? -1 : 1, 1) * tan(fov * (kPi / 360));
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
