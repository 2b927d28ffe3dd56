// Types in every style that an author may use. Each `dist` sums its numbers, so that a misplaced one shows.

import isograd;

/*
static const float kBase = 100;
*/
static const float kWhole = 1.f + 20e-1f, kBase = int(kWhole) / 2;

struct Knob : IDifferentiable
{
    float width = 2;
    int turns = 3;
}

struct Label
{
    float height = 5;
}

struct Mixed : ISDF
{
    static const float kHalf = 0.5f;
    float3 filled = 2;
    float2 worked = float2(1, -(2 + 1)) * kHalf + kBase;
    float3 direction = normalize(float3(0, 3, /* up */ 4));
    float angle = kPi / 4;
    int2 counts = { 2, -3 };
    bool isOn = true;
    no_diff float fixed = 7;
    [LengthIn("used")] float2 points[3] = { float2(1, 2), float2(3, 4) };
    uint used = 2;
    Knob knob = { 4, 5 };
    Knob knobs[2];
    Label label;
    Translate<Sphere> ball;
    no_diff Sphere frozen;
    float2x2 matrix = float2x2(1, 2, 3, 13);

    [Differentiable]
    float dist(float3 p)
    {
        return filled.z + worked.y + counts.y + (isOn ? 100 : 0) + fixed + points[1].x * used + knob.width * knob.turns +
               knobs[1].width + label.height + ball.dist(p) + frozen.radius + matrix[1][1];
    }
}

struct Constructed : ISDF
{
    no_diff float3 center;
    const float2 k = float2(0.25, 8);
    bool isOn;
    float radius;

    __init(float3 c, float r)
    {
        center = c;
        isOn = true;
        radius = r;
    }

    [Differentiable]
    float dist(float3 p)
    {
        return center.y + k.y * radius + (isOn ? 100 : 0);
    }
}

/// Hides the library's.
struct Torus : ISDF
{
    float own = 42;

    [Differentiable]
    float dist(float3 p)
    {
        return own;
    }
}

struct Opaque : ISDF
{
    float computed = smoothstep(0, 1, 0.3);
    float assigned;

    __init()
    {
        computed = 1;
        assigned = 2;
    }

    [Differentiable]
    float dist(float3 p)
    {
        return computed + assigned;
    }
}

struct Twins<T : ISDF> : ISDF
{
    T left;
    T right;

    [Differentiable]
    float dist(float3 p)
    {
        return left.dist(p) + 2 * right.dist(p);
    }
}

struct Weighted : ISDF
{
    no_diff float weights[2];
    float lift = 3;

    [Differentiable]
    float dist(float3 p)
    {
        return weights[1] * p.z + lift;
    }
}

namespace sizes
{
static const float kHidden = 3;
}
using namespace sizes;

#define DEPTH -0.25
#define FIELDS float radius = 0.75; float2 pair = float2(1, 2);

struct Written : ISDF
{
    float fromMacro = DEPTH;
    float fromNamespace = 2 * kHidden;
    FIELDS

    [Differentiable]
    float dist(float3 p)
    {
        return fromMacro + fromNamespace + radius + pair.x;
    }
}
