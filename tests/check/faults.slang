// Each shape has one planted fault.

import isograd;

struct DetachedAxis : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return norm(float3(p.x, detach(p.y), p.z)) - 0.5;
    }
}

[ForwardDerivative(lopsidedForward)]
[BackwardDerivative(lopsidedBackward)]
float lopsided(float x)
{
    return x;
}

DifferentialPair<float> lopsidedForward(DifferentialPair<float> x)
{
    return diffPair(x.p, 1.01 * x.d);
}

void lopsidedBackward(inout DifferentialPair<float> x, float incoming)
{
    x = diffPair(x.p, incoming);
}

struct WrongForwardRule : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return lopsided(norm(p)) - 0.5;
    }
}

/// The logarithm has no derivative on the y axis.
struct NanOnAxis : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return norm(p) - 0.5 + 0.02 * exp(1.5 * log(dot(p.xz, p.xz)));
    }
}

struct NanDistance : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return norm(p) - 0.5 + 1e-3 * log(p.x + 0.6);
    }
}

struct TooSteep : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return 1.08 * (norm(p) - 0.5);
    }
}

struct SteepWhenSeeded : ISDF
{
    [Range(1.5, 2)] float gain = 1;

    [Differentiable]
    float dist(float3 p)
    {
        return gain * (norm(p) - 0.5);
    }
}

/// Forgets the small ball beyond the border of its cell.
struct Jumps : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return p.x < 0.45 ? norm(p + float3(0.5, 0, 0)) - 0.1 : norm(p - float3(0.6, 0, 0)) - 0.1;
    }
}

struct CutOffParameter : ISDF
{
    float radius = 0.5;

    [Differentiable]
    float dist(float3 p)
    {
        return norm(p) - detach(radius);
    }
}

struct HalfDetachedParameter : ISDF
{
    float2 radius = float2(0.3, 0.1);

    [Differentiable]
    float dist(float3 p)
    {
        return norm(p) - radius.x - radius.y - 0.1 * detach(radius.y);
    }
}

struct Empty : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return norm(p) + 0.01;
    }
}

struct SmallBounds : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return norm(p) - 0.5;
    }

    override Optional<Bounds> bounds()
    {
        return Bounds(float3(-0.5), float3(0.5, 0.49, 0.5));
    }
}

struct HitTooEarly : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return norm(p) - 0.5;
    }

    override Optional<float> intersect(DRay ray)
    {
        return firstCrossing(spanInBall(ray.origin, ray.direction, 0.505));
    }
}

struct MissesFromInside : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return norm(p) - 0.5;
    }

    override Optional<float> intersect(DRay ray)
    {
        let t = spanInBall(ray.origin, ray.direction, 0.5).near;
        return t > 0 ? t : kInfinity;
    }
}
