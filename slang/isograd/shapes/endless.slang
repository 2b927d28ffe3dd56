// Shapes without end, to cut others with or to fill them.

import isograd.attributes;
import isograd.math;
import isograd.sdf;

/// An endless sheet between two heights.
struct Slab : ISDF
{
    /// The size along y.
    [Range(0.05, 2)] [Limits(0, 1e30)] float thickness = 0.3;

    [Differentiable]
    float dist(float3 p)
    {
        return fold(p.y) - thickness / 2;
    }

    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }
}

/// An endless curved wall that parts space into two mazes. Intersect it with a shape to make a lattice.
struct Gyroid : ISDF
{
    /// The length after which the pattern repeats.
    [Range(0.3, 2)] [Limits(1e-6, 1e30)] float period = 0.6;
    /// The wall's least thickness.
    [Range(0.01, 0.06)] [Limits(0, 1e30)] float thickness = 0.04;

    [Differentiable]
    float dist(float3 p)
    {
        // The usual approximation by sines, divided by its greatest slope.
        let frequency = 2 * kPi / period;
        let phase = p * frequency;
        return fold(dot(sin(phase), cos(phase.yzx))) / (sqrt(3.0) * frequency) - thickness / 2;
    }
}

#define ANCHORS_OF_shapes_endless
#include "isograd/anchors.slangh"
