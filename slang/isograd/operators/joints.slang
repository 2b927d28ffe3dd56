// The ways in which two distances combine, with their derivatives written out.

/// How two surfaces meet.
enum Joint
{
    Sharp,
    /// A fillet: the quadratic smooth minimum.
    Smooth,
    /// A flat bevel.
    Chamfer,
}

/// The union of two distances, and its derivatives.
struct Joined
{
    float distance;
    /// By the first distance. That by the second is 1 minus this, so a joint never makes a field steeper.
    float byFirst;
    float byRadius;

    static Joined of(float a, float b, float radius, Joint joint)
    {
        let overlap = joint == Joint.Sharp ? 0 : max(radius - abs(a - b), 0);
        let h = joint == Joint.Smooth ? overlap / max(radius, 1e-30) : (overlap > 0 ? 1.0 : 0.0);
        let byFirst = b < a ? h / 2 : 1 - h / 2;
        if (joint == Joint.Smooth)
            return { min(a, b) - overlap * h / 4, byFirst, h * (h - 2) / 4 };
        return { min(a, b) - overlap / 2, byFirst, -h / 2 };
    }
}

/// The union of two distances. The joint reaches as far as they differ by less than `radius`.
/// Negate a distance, or the result, to turn that solid inside out.
[ForwardDerivative(joinForward)]
[BackwardDerivative(joinBackward)]
float join(float a, float b, float radius, Joint joint = Joint.Smooth)
{
    return Joined.of(a, b, radius, joint).distance;
}

DifferentialPair<float> joinForward(DifferentialPair<float> a, DifferentialPair<float> b,
                                    DifferentialPair<float> radius, Joint joint)
{
    let joined = Joined.of(a.p, b.p, radius.p, joint);
    return diffPair(joined.distance, joined.byFirst * a.d + (1 - joined.byFirst) * b.d + joined.byRadius * radius.d);
}

void joinBackward(inout DifferentialPair<float> a, inout DifferentialPair<float> b,
                  inout DifferentialPair<float> radius, Joint joint, float incoming)
{
    let joined = Joined.of(a.p, b.p, radius.p, joint);
    a = diffPair(a.p, joined.byFirst * incoming);
    b = diffPair(b.p, (1 - joined.byFirst) * incoming);
    radius = diffPair(radius.p, joined.byRadius * incoming);
}

#define ANCHORS_OF_operators_joints
#include "isograd/anchors.slangh"
