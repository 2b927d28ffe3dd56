// A field at three points. Its derivatives are loops that are written by hand, so that a kernel has one copy of the
// field's derivative and not three. Slang's own derivatives of nested loops can be wrong.

import isograd;
import isograd.operators.true_distance;

float3x3 withNextRowFirst(float3x3 rows)
{
    return float3x3(rows[1], rows[2], rows[0]);
}

/// At `p` plus each row of `offsets`.
[ForwardDerivative(distancesAroundForward)]
[BackwardDerivative(distancesAroundBackward)]
float3 distancesAround<T : ISDF>(T shape, float3 p, no_diff float3x3 offsets)
{
    var distances = float3(0);
    [loop]
    for (int i = 0; i < 3; ++i, offsets = withNextRowFirst(offsets))
        distances = float3(distances.yz, shape.dist(p + offsets[0]));
    return distances;
}

DifferentialPair<float3> distancesAroundForward<T : ISDF>(DifferentialPair<T> shape, DifferentialPair<float3> p,
                                                          float3x3 offsets)
{
    var distances = float3(0);
    var tangents = float3(0);
    [loop]
    for (int i = 0; i < 3; ++i, offsets = withNextRowFirst(offsets))
    {
        let tap = fwd_diff(fieldOf<T>)(shape, diffPair(p.p + offsets[0], p.d));
        distances = float3(distances.yz, tap.p);
        tangents = float3(tangents.yz, tap.d);
    }
    return diffPair(distances, tangents);
}

void distancesAroundBackward<T : ISDF>(inout DifferentialPair<T> shape, inout DifferentialPair<float3> p,
                                       float3x3 offsets, float3 incoming)
{
    var byShape = T.dzero();
    var byPoint = float3(0);
    [loop]
    for (int i = 0; i < 3; ++i, offsets = withNextRowFirst(offsets), incoming = incoming.yzx)
    {
        var operand = diffPair(shape.p, T.dzero());
        var point = diffPair(p.p + offsets[0]);
        bwd_diff(fieldOf<T>)(operand, point, incoming.x);
        byShape = T.dadd(byShape, operand.d);
        byPoint += point.d;
    }
    shape = diffPair(shape.p, byShape);
    p = diffPair(p.p, byPoint);
}
