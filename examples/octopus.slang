// An organic figure: simple solids, melted together by smooth joints.

import isograd;

static const int kArmSegments = 20;

/// One arm in the xy plane, as a chain of round cones with a sucker on each. `joinParts` differentiates only the
/// links that matter at a point.
struct Arm : IParts
{
    float reach;
    float curl;
    float thickness;

    int count()
    {
        return kArmSegments;
    }

    [Differentiable]
    float radiusAt(float s)
    {
        return thickness * lerp(1, 0.12, s * (1.6 - 0.6 * s));
    }

    /// The arm drops from the body, runs along the ground and rolls up. `s` goes from 0 to 1.
    [Differentiable]
    float3 centerAt(float s)
    {
        let rest = 1 - s;
        let coil = float2(0.15 + reach * (1 - rest * rest), 0.25 + 0.43 * square(square(rest) * rest));
        return float3(coil + turned(float2(0, -0.28 + 0.225 * s * s), radians(curl) * s * s * s), 0);
    }

    [Differentiable]
    float dist(int index, float3 p)
    {
        // The links get shorter towards the tip, where the curve is tight.
        let rest = 1 - float2(index, index + 1) / kArmSegments;
        let s = 1 - rest * (0.4 + 0.6 * rest);
        let link : RoundCone = { centerAt(s.x), centerAt(s.y), radiusAt(s.x), radiusAt(s.y) };
        let along = unit(link.end - link.start);
        let underside = float3(along.y, -along.x, 0);
        let size = link.endRadius;
        let q = p - link.end - 0.98 * size * underside;
        let sucker : Torus = { 0.36 * size, 0.17 * size };
        return join(link.dist(p), sucker.dist(float3(dot(q, along), dot(q, underside), q.z)), 0.2 * size);
    }
}

/// An octopus that sits on y = 0 and looks along +z.
struct Octopus : ISDF
{
    /// How far the arms spread.
    [Range(0.7, 1.3)] float reach = 1;
    /// How far their tips roll up, in degrees.
    [Range(200, 480)] float curl = 440;
    /// The radius of an arm at its root.
    [Range(0.1, 0.2)] [Limits(0, 1e30)] float thickness = 0.17;
    /// How far the arms sweep sideways, in degrees.
    [Range(-25, 25)] float swirl = 16;
    /// The radii of the mantle.
    [Range(0.35, 0.6)] [Limits(1e-3, 1e30)] float3 mantle = float3(0.45, 0.56, 0.47);

    [Differentiable]
    float dist(float3 p)
    {
        let sack : Ellipsoid = { mantle };
        var body = sack.dist(float3(p.x, turned(p.yz - float2(1.22, -0.2), 0.55)));
        body = join(body, radiusOf(p - float3(0, 0.7, 0.02)) - 0.33, 0.25);

        // The eyeballs are objects of their own, since an object has one material. These are their lids.
        let eye = float3(fold(p.x), p.yz) - float3(0.21, 0.84, 0.25);
        body = join(body, radiusOf(eye) - 0.15, 0.08);
        body = -join(-body, radiusOf(eye - float3(0.03, -0.02, 0.1)) - 0.08, 0.03);

        return join(body, arms(p), 0.14);
    }

    /// One arm serves for all eight, by folding space into a wedge.
    [Differentiable]
    float arms(float3 p)
    {
        // The sweep fades with distance, which bounds how much it shears space. The divisor makes up for that.
        let r = radiusOf(p.xz);
        let sweep = radians(swirl);
        let q = foldedIntoWedge(turned(p.xz, kPi / 8 + sweep * cos(kPi * smaller(r / 1.4, 1))), 8);
        let arm : Arm = { reach, curl, thickness };
        let d = joinParts(arm, float3(q.x, p.y - 0.06, q.y), 0.004, Joint.Smooth, Combination.Union);
        return d / shearStretch(1.82 * fold(sweep));
    }
}
