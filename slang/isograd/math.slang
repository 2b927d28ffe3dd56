// Small functions whose derivatives stay right where those of Slang's own `length`, `abs`, `min` and `max` do not.

static const float kPi = 3.14159265358979;

/// Stands for "no end". It is finite, so that products with zero stay numbers.
static const float kInfinity = 1e30;

/// Squared lengths below this count as zero; its reciprocal still fits a float.
static const float kTinySquare = 1e-36;

[Differentiable]
float square(float x)
{
    return x * x;
}

/// A square root that is 0 below zero. The slope of `sqrt` is capped near zero; this one's is not.
[ForwardDerivative(rootForward)]
[BackwardDerivative(rootBackward)]
float root(float x)
{
    return sqrt(max(x, 0));
}

float rootSlope(float x)
{
    return x > kTinySquare ? 0.5 * rsqrt(x) : 0;
}

DifferentialPair<float> rootForward(DifferentialPair<float> x)
{
    return diffPair(root(x.p), rootSlope(x.p) * x.d);
}

void rootBackward(inout DifferentialPair<float> x, float incoming)
{
    x = diffPair(x.p, rootSlope(x.p) * incoming);
}

/// A vector's length. Its gradient has length 1 however short the vector is, and is 0 at zero.
[Differentiable]
float norm<let N : int>(vector<float, N> v)
{
    return root(dot(v, v));
}

/// The vector scaled to length 1, or zero for zero.
[Differentiable]
vector<float, N> unit<let N : int>(vector<float, N> v)
{
    return v * (1 / max(norm(v), 1e-18));
}

// `fold`, `smaller` and `larger` have rules of their own so that their values can be those of `abs`, `min` and `max`,
// which cost a GPU less than a comparison and a choice.

/// `abs`, but with slope 1 at zero, so that a mirrored shape keeps its gradient on the mirror plane.
[ForwardDerivative(foldForward)]
[BackwardDerivative(foldBackward)]
float fold(float x)
{
    return abs(x);
}

DifferentialPair<float> foldForward(DifferentialPair<float> x)
{
    return diffPair(abs(x.p), x.p < 0 ? -x.d : x.d);
}

void foldBackward(inout DifferentialPair<float> x, float incoming)
{
    x = diffPair(x.p, x.p < 0 ? -incoming : incoming);
}

[Differentiable]
float2 fold(float2 v)
{
    return float2(fold(v.x), fold(v.y));
}

[Differentiable]
float3 fold(float3 v)
{
    return float3(fold(v.x), fold(v.y), fold(v.z));
}

/// `min`, but a tie takes the first side's derivative. Halves of opposite gradients would cancel.
[ForwardDerivative(smallerForward)]
[BackwardDerivative(smallerBackward)]
float smaller(float a, float b)
{
    return min(a, b);
}

DifferentialPair<float> smallerForward(DifferentialPair<float> a, DifferentialPair<float> b)
{
    return diffPair(min(a.p, b.p), b.p < a.p ? b.d : a.d);
}

void smallerBackward(inout DifferentialPair<float> a, inout DifferentialPair<float> b, float incoming)
{
    let isSecond = b.p < a.p;
    a = diffPair(a.p, isSecond ? 0 : incoming);
    b = diffPair(b.p, isSecond ? incoming : 0);
}

/// `max`, but a tie takes the first side's derivative.
[ForwardDerivative(largerForward)]
[BackwardDerivative(largerBackward)]
float larger(float a, float b)
{
    return max(a, b);
}

DifferentialPair<float> largerForward(DifferentialPair<float> a, DifferentialPair<float> b)
{
    return diffPair(max(a.p, b.p), b.p > a.p ? b.d : a.d);
}

void largerBackward(inout DifferentialPair<float> a, inout DifferentialPair<float> b, float incoming)
{
    let isSecond = b.p > a.p;
    a = diffPair(a.p, isSecond ? 0 : incoming);
    b = diffPair(b.p, isSecond ? incoming : 0);
}

[Differentiable]
float smallest(float3 v)
{
    return min(v.x, min(v.y, v.z));
}

[Differentiable]
float largest(float3 v)
{
    return max(v.x, max(v.y, v.z));
}

/// The brightness of a linear Rec. 709 colour.
[Differentiable]
float luminance(float3 color)
{
    return dot(color, float3(0.2126, 0.7152, 0.0722));
}

/// Tests the bits, since a driver may assume that arithmetic never makes a NaN.
bool isFinite(float3 v)
{
    return all((asuint(v) & 0x7f800000) != 0x7f800000);
}

/// 1 / v, with zero components made tiny first.
float3 reciprocal(float3 v)
{
    return 1 / select(abs(v) < 1e-20, float3(1e-20), v);
}

#define ANCHORS_OF_math
#include "isograd/anchors.slangh"
