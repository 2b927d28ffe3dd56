// Correct shapes that a careless check would accuse.

import isograd;

/// Creases everywhere, with Slang's own abs and max, whose derivatives are averages there.
struct Creased : ISDF
{
    [Range(0.2, 1)] float3 reach = float3(0.5);

    [Differentiable]
    float dist(float3 p)
    {
        return max(largest(abs(p) - reach), 0.3 - norm(p.xy));
    }
}

/// Thinner than the steps of the differences.
struct Foil : ISDF
{
    [Range(2e-5, 2e-4)] float thickness = 5e-5;

    [Differentiable]
    float dist(float3 p)
    {
        return smaller(fold(norm(p) - 0.5), norm(float2(norm(p.xz) - 0.8, p.y))) - thickness;
    }
}

/// Stands for a device whose sine is as coarse as Vulkan allows: lines between knots, up to 2^-11 below the curve.
float coarseSine(float x)
{
    let knot = floor(16 * x) / 16;
    return lerp(sin(knot), sin(knot + 1.0 / 16), 16 * (x - knot));
}

[ForwardDerivativeOf(coarseSine)]
DifferentialPair<float> coarseSineForward(DifferentialPair<float> x)
{
    return diffPair(coarseSine(x.p), coarseSine(x.p + 1.5707963) * x.d);
}

[BackwardDerivativeOf(coarseSine)]
void coarseSineBackward(inout DifferentialPair<float> x, float weight)
{
    x = diffPair(x.p, coarseSine(x.p + 1.5707963) * weight);
}

struct CoarseWaves : ISDF
{
    [Range(1, 4)] float frequency = 3;

    [Differentiable]
    float dist(float3 p)
    {
        return (norm(p) - 1 + coarseSine(frequency * p.x) / frequency) / 2;
    }
}

/// Only a weak bound on the distance.
struct Timid : ISDF
{
    float3 radii = float3(1, 0.5, 0.02);

    [Differentiable]
    float dist(float3 p)
    {
        return (norm(p / radii) - 1) * smaller(radii.x, smaller(radii.y, radii.z)) / 2;
    }
}

/// Far from it, a cheaper bound takes over with a jump.
struct EarlyOut : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        let bound = norm(p) - 0.9;
        return bound > 0.1 ? bound : cornerDistance(fold(p) - 0.4);
    }
}

struct TinyAndAway : ISDF
{
    float3 center = float3(0.3, -0.2, 0.1);
    float radius = 1e-3;

    [Differentiable]
    float dist(float3 p)
    {
        return norm(p - center) - radius;
    }
}

/// Ripples much finer than the steps of the differences.
struct Rippled : ISDF
{
    float frequency = 20000;

    [Differentiable]
    float dist(float3 p)
    {
        return (norm(p) - 0.5 + sin(frequency * p.x) / frequency) / 2;
    }
}

/// Has a constructor and no_diff fields, which earn a note.
struct Constructed : ISDF
{
    no_diff float radius = 0.5;

    __init(float r)
    {
        radius = r;
    }

    [Differentiable]
    float dist(float3 p)
    {
        return norm(p) - radius;
    }
}

/// Empty at its seeded values, which earns a note.
struct Fading : ISDF
{
    [Range(-0.5, -0.1)] float radius = 0.5;

    [Differentiable]
    float dist(float3 p)
    {
        return norm(p) - radius;
    }
}

/// Flat on its surface, which earns a note.
struct Cubed : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        let d = clamp(norm(p) - 0.5, -0.5, 0.5);
        return d * d * d;
    }
}

/// Two balls that touch. The normals cancel in the tie, but nearer to the surface than any is taken.
struct Kissing : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return norm(float3(abs(p.x) - 0.5, p.yz)) - 0.5;
    }
}

/// Parts given in Slang, whose derivatives come back as values and not through the parameter buffer.
struct Beads : ISDF
{
    [Range(0.1, 0.4)] float radius = 0.3;
    [Range(0, 0.5)] float fillet = 0.4;

    [Differentiable]
    float dist(float3 p)
    {
        SmoothUnionOf<PartArray<Capsule, 3>> beads;
        beads.radius = fillet;
        [ForceUnroll]
        for (int i = 0; i < 3; ++i)
            beads.parts.shapes[i] = { float3(0.3 * i, 0, 0), float3(0.3 * i, radius * i, 0), radius };
        return beads.dist(p);
    }
}

/// Cannot stand in a scene, so it is skipped.
struct Counted<let N : int> : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return norm(p) - N;
    }
}
