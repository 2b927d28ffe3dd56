// Joins any number of parts, from the first to the last. Slang's derivatives of loops store every round and can be
// silently wrong, so both rules are written by hand: they find the parts that count, and differentiate only those.

import isograd.operators.joints;
import isograd.sdf;

/// `N` shapes of one type, as the parts of a `UnionOf` or its like in Slang code.
struct PartArray<T : ISDF, let N : int> : IParts
{
    T shapes[N];

    int count()
    {
        return N;
    }

    [Differentiable]
    float dist(int index, float3 p)
    {
        return shapes[index].dist(p);
    }
}

/// Which solid the parts make. Each is a union, of parts that may be turned inside out.
enum Combination
{
    Union,
    Intersection,
    /// The first part without the others.
    Difference,
}

/// -1 for a part that is turned inside out. The result is turned like the first part.
float signOfPart(Combination combination, int index)
{
    return combination == Combination.Intersection || (combination == Combination.Difference && index == 0) ? -1 : 1;
}

/// The parts that can count at `p`. A fillet passes a part's pull on to the next, but it fades within three radii.
P partsAround<P : IParts>(P parts, float3 p, float radius, Joint joint, Combination combination)
{
    if (combination == Combination.Union && joint != Joint.Chamfer)
        return parts.near(p, 3 * radius);
    return parts;
}

/// One pass over the parts.
struct PartSurvey
{
    /// Before the result is turned inside out.
    float distance;
    /// Only the parts from `first` to `last` count. The first is so near that it hides all before it.
    int first;
    int last;
    /// The logarithm of the derivative by the first. The product itself can underflow along a chain of parts.
    float logWeight;

    static PartSurvey of<P : IParts>(P parts, float3 p, float radius, Joint joint, Combination combination)
    {
        // Far, yet small enough to compute with.
        PartSurvey survey = { 1e18, 0, -1, 0 };
        for (int i = 0; i < parts.count(); ++i)
        {
            let joined = Joined.of(survey.distance, signOfPart(combination, i) * parts.dist(i, p), radius, joint);
            survey.distance = joined.distance;
            survey.first = joined.byFirst == 0 ? i : survey.first;
            survey.last = joined.byFirst < 1 ? i : survey.last;
            survey.logWeight = joined.byFirst == 0 ? 0 : survey.logWeight + log2(joined.byFirst);
        }
        return survey;
    }
}

/// A second pass, over the parts that count, which tells the result's derivative by each.
struct PartWeights
{
    PartSurvey survey;
    float distance = 1e18;
    float logWeight = 0;
    /// The derivative by the radius, of the joints passed so far.
    float byRadius = 0;

    [mutating]
    float next<P : IParts>(P parts, int index, float3 p, float radius, Joint joint, Combination combination)
    {
        let sign = signOfPart(combination, index);
        let outerSign = signOfPart(combination, 0);
        if (joint == Joint.Sharp)
            return outerSign * sign;
        let joined = Joined.of(distance, sign * parts.dist(index, p), radius, joint);
        distance = joined.distance;
        logWeight += joined.byFirst == 0 ? 0 : log2(joined.byFirst);
        // What the later joints leave of this one.
        let weight = outerSign * exp2(survey.logWeight - logWeight);
        byRadius += weight * joined.byRadius;
        return weight * sign * (1 - joined.byFirst);
    }
}

[Differentiable]
float distanceToPart<P : IParts>(P parts, int index, float3 p)
{
    return parts.dist(index, p);
}

/// The distance to all parts, joined one after the other.
[ForwardDerivative(joinPartsForward)]
[BackwardDerivative(joinPartsBackward)]
float joinParts<P : IParts>(P parts, float3 p, float radius, Joint joint, Combination combination)
{
    let near = partsAround(parts, p, radius, joint, combination);
    return signOfPart(combination, 0) * PartSurvey.of(near, p, radius, joint, combination).distance;
}

DifferentialPair<float> joinPartsForward<P : IParts>(DifferentialPair<P> parts, DifferentialPair<float3> p,
                                                     DifferentialPair<float> radius, Joint joint,
                                                     Combination combination)
{
    let near = partsAround(parts.p, p.p, radius.p, joint, combination);
    PartWeights weights = { PartSurvey.of(near, p.p, radius.p, joint, combination) };
    var tangent = 0.0;
    for (int i = weights.survey.first; i <= weights.survey.last; ++i)
    {
        let weight = weights.next(near, i, p.p, radius.p, joint, combination);
        if (weight != 0)
            tangent += weight * fwd_diff(distanceToPart<P>)(diffPair(near, parts.d), i, p).d;
    }
    return diffPair(signOfPart(combination, 0) * weights.survey.distance, tangent + weights.byRadius * radius.d);
}

void joinPartsBackward<P : IParts>(inout DifferentialPair<P> parts, inout DifferentialPair<float3> p,
                                   inout DifferentialPair<float> radius, Joint joint, Combination combination,
                                   float incoming)
{
    let near = partsAround(parts.p, p.p, radius.p, joint, combination);
    PartWeights weights = { PartSurvey.of(near, p.p, radius.p, joint, combination) };
    var byParts = P.dzero();
    var byPoint = float3(0);
    for (int i = weights.survey.first; i <= weights.survey.last; ++i)
    {
        let weight = weights.next(near, i, p.p, radius.p, joint, combination);
        if (weight == 0)
            continue;
        var part = diffPair(near, P.dzero());
        var point = diffPair(p.p);
        bwd_diff(distanceToPart<P>)(part, i, point, weight * incoming);
        byParts = P.dadd(byParts, part.d);
        byPoint += point.d;
    }
    parts = diffPair(parts.p, byParts);
    p = diffPair(p.p, byPoint);
    radius = diffPair(radius.p, weights.byRadius * incoming);
}
