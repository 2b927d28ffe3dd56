// Fields that are no distances, as people write them.

import isograd;

struct Ball : ISDF
{
    float gain = 1;

    [Differentiable]
    float dist(float3 p)
    {
        return gain * (length(p) - 0.5);
    }
}

struct Egg : ISDF
{
    float3 radii = float3(1, 0.3, 0.3);

    [Differentiable]
    float dist(float3 p)
    {
        return length(p / radii) - 1;
    }
}

struct Quadric : ISDF
{
    float3 radii = float3(2, 0.2, 0.5);

    [Differentiable]
    float dist(float3 p)
    {
        return dot(p / radii, p / radii) - 1;
    }
}

struct Screw : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return max(length(p.xz) - 0.4 - 0.08 * sin(10 * kPi * p.y + atan2(p.z, p.x)), abs(p.y) - 0.5);
    }
}

/// Levels off.
struct Blob : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return exp(-1.0) - exp(-4 * dot(p, p));
    }
}

/// Overflows far away.
struct Superquadric : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return dot(pow(abs(p), 8.0), float3(1)) - 1;
    }
}

/// Its steep part lies far from the other.
struct Moon : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return min(length(p) - 0.5, 6 * (length(p - float3(3, 0, 0)) - 0.2));
    }
}

/// Its treads are jumps.
struct Terraces : ISDF
{
    [Differentiable]
    float dist(float3 p)
    {
        return max(length(p.xz) - 0.8 + 0.15 * floor(5 * p.y + 2.5), abs(p.y) - 0.5);
    }
}

/// Takes this many loop turns for each distance.
struct Laborious : ISDF
{
    int turns = 1;

    [Differentiable]
    float dist(float3 p)
    {
        return 0.5 * (length(p) - no_diff radius());
    }

    float radius()
    {
        var radius = 0.5;
        for (int i = 0; i < turns; ++i)
            radius = sqrt(0.5 * radius);
        return radius;
    }
}
