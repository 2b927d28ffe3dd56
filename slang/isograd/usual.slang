// The usual functions of shader code, where Slang's own have no derivative or a wrong one. A distance field is used just
// where its formulas are singular, so each slope here is exact up to the singular point, and finite on it.
// These overloads are more specific than Slang's generic functions, so they win. `sqrt<float>(x)` still reaches Slang's.
//
// Slang's `abs`, `min` and `max` stay. On a kink they give the mean of both sides' slopes, so kinks that cancel, as in a
// smooth minimum, give the right slope whatever the order of the arguments.

import isograd.math;

/// `value`, which changes by `slope` times as much as `x`.
[ForwardDerivative(withSlopeForward)]
[BackwardDerivative(withSlopeBackward)]
float withSlope(no_diff float value, no_diff float slope, float x)
{
    return value;
}

DifferentialPair<float> withSlopeForward(float value, float slope, DifferentialPair<float> x)
{
    return diffPair(value, slope * x.d);
}

void withSlopeBackward(float value, float slope, inout DifferentialPair<float> x, float incoming)
{
    x = diffPair(x.p, slope * incoming);
}

[Differentiable]
float sqrt(float x)
{
    return withSlope(no_diff sqrt<float>(x), no_diff rootSlope(x), x);
}

[Differentiable]
float rcp(float x)
{
    return 1 / x;
}

[Differentiable]
float length(float x)
{
    return abs(x);
}

/// At zero it has the slope 1 along each axis. On a face of the usual box, `length(max(d, 0))` then has half of the
/// gradient, and `min(max(d.x, d.y), 0)` the other half.
[ForwardDerivative(lengthForward)]
[BackwardDerivative(lengthBackward)]
float length<let N : int>(vector<float, N> v)
{
    return length<float, N>(v);
}

vector<float, N> lengthGradient<let N : int>(vector<float, N> v)
{
    return dot(v, v) > kTinySquare ? v * rsqrt(dot(v, v)) : vector<float, N>(1);
}

DifferentialPair<float> lengthForward<let N : int>(DifferentialPair<vector<float, N>> v)
{
    return diffPair(length<float, N>(v.p), dot(lengthGradient(v.p), v.d));
}

void lengthBackward<let N : int>(inout DifferentialPair<vector<float, N>> v, float incoming)
{
    v = diffPair(v.p, lengthGradient(v.p) * incoming);
}

[Differentiable]
float distance(float a, float b)
{
    return abs(a - b);
}

[Differentiable]
float distance<let N : int>(vector<float, N> a, vector<float, N> b)
{
    return length(a - b);
}

/// Zero for zero.
[Differentiable]
vector<float, N> normalize<let N : int>(vector<float, N> v)
{
    let squared = dot(v, v);
    let perLength = squared > kTinySquare ? no_diff rsqrt(squared) : 0;
    // Scaling first keeps the derivative's cube of a short length from overflowing.
    let scaled = v * perLength;
    return scaled * withSlope(1, -0.5, dot(scaled, scaled));
}

/// As in C: a negative base may have a whole exponent, and anything to the power 0 is 1. Vulkan defines neither.
float signedPower(float x, float y)
{
    if (y == 0)
        return 1;
    let power = pow<float>(y == floor<float>(y) ? abs(x) : x, y);
    return x < 0 && frac(y / 2) == 0.5 ? -power : power;
}

[Differentiable]
float pow(float x, float y)
{
    let value = no_diff signedPower(x, y);
    let isZero = abs(x) < 1e-30;
    let byBase = isZero ? (y == 1 ? 1.0 : 0.0) : y * value / x;
    return withSlope(value, byBase, x) + withSlope(0, isZero ? 0 : value * log(abs(x)), y);
}

/// 0 at the origin.
[Differentiable]
float atan2(float y, float x)
{
    let squared = x * x + y * y;
    let per = squared > kTinySquare ? 1 / squared : 0;
    return withSlope(x == 0 && y == 0 ? 0 : no_diff atan2<float>(y, x), x * per, y) + withSlope(0, -y * per, x);
}

/// A sine that rounding has pushed past 1 counts as 1. `atan2` is far more exact than the `asin` of some drivers.
[Differentiable]
float asin(float x)
{
    let cosine = root((1 - x) * (1 + x));
    return withSlope(no_diff atan2<float>(x, cosine), cosine > 0 ? 1 / cosine : 0, x);
}

[Differentiable]
float acos(float x)
{
    let sine = root((1 - x) * (1 + x));
    return withSlope(no_diff atan2<float>(sine, x), sine > 0 ? -1 / sine : 0, x);
}

[Differentiable]
float fmod(float x, float divisor)
{
    let rest = no_diff fmod<float>(x, divisor);
    return withSlope(rest, 1, x) + withSlope(0, (rest - x) / divisor, divisor);
}

/// Edges that meet make a step.
[Differentiable]
float smoothstep(float low, float high, float x)
{
    let t = low == high ? step(low, x) : saturate((x - low) / (high - low));
    return t * t * (3 - 2 * t);
}

// Staircases, whose slope is 0.

[Differentiable]
float floor(float x)
{
    return no_diff floor<float>(x);
}

[Differentiable]
vector<float, N> floor<let N : int>(vector<float, N> x)
{
    return no_diff floor<float, N>(x);
}

[Differentiable]
float ceil(float x)
{
    return no_diff ceil<float>(x);
}

[Differentiable]
vector<float, N> ceil<let N : int>(vector<float, N> x)
{
    return no_diff ceil<float, N>(x);
}

[Differentiable]
float round(float x)
{
    return no_diff round<float>(x);
}

[Differentiable]
vector<float, N> round<let N : int>(vector<float, N> x)
{
    return no_diff round<float, N>(x);
}

[Differentiable]
float trunc(float x)
{
    return no_diff trunc<float>(x);
}

[Differentiable]
vector<float, N> trunc<let N : int>(vector<float, N> x)
{
    return no_diff trunc<float, N>(x);
}

[Differentiable]
float step(float edge, float x)
{
    return no_diff step<float>(edge, x);
}

[Differentiable]
vector<float, N> step<let N : int>(vector<float, N> edge, vector<float, N> x)
{
    return no_diff step<float, N>(edge, x);
}

// The rest for vectors, one component at a time.

[Differentiable]
vector<float, N> sqrt<let N : int>(vector<float, N> x)
{
    [ForceUnroll]
    for (int i = 0; i < N; ++i)
        x[i] = sqrt(x[i]);
    return x;
}

[Differentiable]
vector<float, N> rcp<let N : int>(vector<float, N> x)
{
    [ForceUnroll]
    for (int i = 0; i < N; ++i)
        x[i] = rcp(x[i]);
    return x;
}

[Differentiable]
vector<float, N> pow<let N : int>(vector<float, N> x, vector<float, N> y)
{
    [ForceUnroll]
    for (int i = 0; i < N; ++i)
        x[i] = pow(x[i], y[i]);
    return x;
}

[Differentiable]
vector<float, N> atan2<let N : int>(vector<float, N> y, vector<float, N> x)
{
    [ForceUnroll]
    for (int i = 0; i < N; ++i)
        x[i] = atan2(y[i], x[i]);
    return x;
}

[Differentiable]
vector<float, N> asin<let N : int>(vector<float, N> x)
{
    [ForceUnroll]
    for (int i = 0; i < N; ++i)
        x[i] = asin(x[i]);
    return x;
}

[Differentiable]
vector<float, N> acos<let N : int>(vector<float, N> x)
{
    [ForceUnroll]
    for (int i = 0; i < N; ++i)
        x[i] = acos(x[i]);
    return x;
}

[Differentiable]
vector<float, N> fmod<let N : int>(vector<float, N> x, vector<float, N> divisor)
{
    [ForceUnroll]
    for (int i = 0; i < N; ++i)
        x[i] = fmod(x[i], divisor[i]);
    return x;
}

[Differentiable]
vector<float, N> smoothstep<let N : int>(vector<float, N> low, vector<float, N> high, vector<float, N> x)
{
    [ForceUnroll]
    for (int i = 0; i < N; ++i)
        x[i] = smoothstep(low[i], high[i], x[i]);
    return x;
}

#define ANCHORS_OF_usual
#include "isograd/anchors.slangh"
