import isograd.math;

/// Three perpendicular unit vectors, right-handed.
struct Frame : IDifferentiable
{
    float3 x;
    float3 y;
    float3 z;

    /// A frame with the given z (Duff et al., "Building an Orthonormal Basis, Revisited", 2017).
    [Differentiable]
    static Frame around(float3 z)
    {
        let side = z.z < 0 ? -1.0 : 1.0;
        let a = -1 / (side + z.z);
        let b = z.x * z.y * a;
        return { float3(1 + side * z.x * z.x * a, side * b, -side * z.x), float3(b, side + z.y * z.y * a, -z.y), z };
    }

    /// The world's axes turned about its x, then y, then z.
    [Differentiable]
    static Frame rotated(float3 degrees)
    {
        let s = sin(degrees * (kPi / 180));
        let c = cos(degrees * (kPi / 180));
        return { float3(c.y * c.z, c.y * s.z, -s.y),
                 float3(s.x * s.y * c.z - c.x * s.z, s.x * s.y * s.z + c.x * c.z, s.x * c.y),
                 float3(c.x * s.y * c.z + s.x * s.z, c.x * s.y * s.z - s.x * c.z, c.x * c.y) };
    }

    [Differentiable]
    float3 toLocal(float3 v)
    {
        return float3(dot(v, x), dot(v, y), dot(v, z));
    }

    [Differentiable]
    float3 toWorld(float3 v)
    {
        return v.x * x + v.y * y + v.z * z;
    }
}

#define ANCHORS_OF_frame
#include "isograd/anchors.slangh"
