// The true distance to the surface of a field that is not exact, for the operators that move a surface by a length.
//
// The field is replaced by its tangent plane, the nearest point of that plane is sampled, and so on. Up to three planes
// are kept, which resolves edges and corners. As the distance is a minimum, its derivative is that of the field at the
// points where the planes were taken, so the search itself needs none.

import isograd.math;
import isograd.normals;
import isograd.sdf;

static const int kMaxPlanes = 20;

/// The field near one point, as a half-space that holds the other side of the surface.
struct TangentPlane
{
    float3 takenAt = float3(0);
    /// Zero if there is no plane.
    float3 normal = float3(0);
    /// How far the point that is asked about lies outside.
    float excess = 0;
    float slope = 1;
}

/// A distance, and how to differentiate it.
struct Footing
{
    float distance;
    /// The derivative is the sum of the field's at these points, with these weights.
    float3x3 points;
    float3 weights;
    /// The derivative by the depth that was asked for.
    float byDepth;

    /// A multiple of the field itself.
    static Footing at(float3 p, float distance, float weight)
    {
        return { distance, float3x3(p, p, p), float3(weight, 0, 0), 0 };
    }
}

struct Corner
{
    /// The newest first.
    TangentPlane a = {};
    TangentPlane b = {};
    TangentPlane c = {};
    /// The way from the corner's nearest point is the sum of the normals with these lengths.
    float3 lengths = float3(0);

    float3 way()
    {
        return lengths.x * a.normal + lengths.y * b.normal + lengths.z * c.normal;
    }

    /// The new plane takes the place of one whose normal has this cosine with its own or more, or else of the one that
    /// counts least.
    [mutating]
    void add(TangentPlane plane, float alike)
    {
        let likeness = float3(dot(plane.normal, a.normal), dot(plane.normal, b.normal), dot(plane.normal, c.normal));
        let isAbsent = bool3(all(a.normal == 0), all(b.normal == 0), all(c.normal == 0));
        let use = select(likeness > alike, -1 - likeness, select(isAbsent, float3(-1), max(lengths, 0)));
        if (use.z <= min(use.x, use.y))
            c = b;
        if (use.x >= min(use.y, use.z))
            b = a;
        a = plane;
    }

    /// Takes out a plane that counts although it was taken farther than `limit` from `foot`, if there is one.
    [mutating]
    bool dropStale(float3 foot, float limit)
    {
        let away = float3(distance(a.takenAt, foot), distance(b.takenAt, foot), distance(c.takenAt, foot));
        let isStale = lengths > 0 && away > limit;
        if (isStale.z)
            c = {};
        else if (isStale.y)
            b = {};
        else if (isStale.x)
            a = {};
        return any(isStale);
    }

    /// Each set of planes that can hold the point back gives a lower bound, and the greatest is the distance.
    [mutating]
    void solve()
    {
        let e = float3(a.excess, b.excess, c.excess);
        let ab = dot(a.normal, b.normal);
        let ac = dot(a.normal, c.normal);
        let bc = dot(b.normal, c.normal);
        let byA = cross(b.normal, c.normal);
        let byB = cross(c.normal, a.normal);
        let byC = cross(a.normal, b.normal);
        let toCorner = e.x * byA + e.y * byB + e.z * byC;
        lengths = float3(0);
        offer(float3(e.x - ab * e.y, e.y - ab * e.x, 0), 1 - ab * ab, e);
        offer(float3(e.x - ac * e.z, 0, e.z - ac * e.x), 1 - ac * ac, e);
        offer(float3(0, e.y - bc * e.z, e.z - bc * e.y), 1 - bc * bc, e);
        offer(float3(dot(toCorner, byA), dot(toCorner, byB), dot(toCorner, byC)), square(dot(a.normal, byA)), e);
        offer(select(e == largest(e), e, float3(0)) * float3(1, e.y > e.x, e.z > max(e.x, e.y)), 1, e);
    }

    [mutating]
    void offer(float3 scaled, float determinant, float3 excess)
    {
        if (determinant > 1e-4 && all(scaled >= 0) && dot(scaled, excess) > dot(lengths, excess) * determinant)
            lengths = scaled / determinant;
    }

    Footing footing()
    {
        let distance = length(way());
        let shares = distance > 0 ? lengths / distance : float3(1, 0, 0);
        return { distance, float3x3(a.takenAt, b.takenAt, c.takenAt), shares / float3(a.slope, b.slope, c.slope), 0 };
    }
}

/// The corners of a cube, of which the first four make a tetrahedron, and then the axes.
float3 tapDirection(int index)
{
    let corner = select(int3(1, 2, 3) == index % 4 || index % 4 == 0, float3(1), float3(-1));
    if (index < 8)
        return corner * (index < 4 ? 0.57735027 : -0.57735027);
    return select(int3(4, 5, 6) == index / 2, float3(index % 2 == 0 ? 1 : -1), float3(0));
}

/// The search, turned inside out: it names a point, and is told the field there, with the sign that makes it positive
/// at `p`. So an operand's code appears once, however deeply such operators are nested.
struct NearestSearch
{
    float3 p;
    float depth;
    /// A safe distance: the field at `p`, divided by its slope if that is steep.
    Footing rough;
    Footing best;

    /// Taps stand around `center`: four for a plane, or fourteen to look for a nearer face than the one found.
    float3 center;
    float radius;
    int tap = 0;
    int tapCount = 4;
    /// For a plane, the taps' sums for the gradient and the value. Otherwise the lowest tap and its value.
    float4 gathered = float4(0);

    Corner corner = {};
    int planes = 0;
    /// The shortest way to the surface by one of the samples. It stands in if the planes do not settle.
    float reached = kInfinity;
    float stride = 0;
    bool hasLookedAround = false;

    static NearestSearch from(float3 p, float field, float depth)
    {
        return { p, depth, Footing.at(p, field, 1), Footing.at(p, kInfinity, 0), p, planeRadius(p, depth) };
    }

    static float planeRadius(float3 p, float depth)
    {
        return 5e-4 * depth + 2e-5 * largest(abs(p));
    }

    float3 point()
    {
        return center + radius * tapDirection(tap);
    }

    /// Returns whether the search goes on.
    [mutating]
    bool take(float field)
    {
        let direction = tapDirection(tap);
        if (tapCount == 4)
            gathered += float4(direction * (0.75 / radius), 0.25) * field;
        else if (field < gathered.w && dot(direction, corner.way()) > -0.7 * best.distance)
            gathered = float4(point(), field);
        if (++tap < tapCount)
            return true;

        let taps = gathered;
        let wasPlane = tapCount == 4;
        placeTaps(wasPlane ? center : taps.xyz, planeRadius(p, depth), 4);
        if (wasPlane)
            return takePlane(taps.xyz, taps.w);
        corner = {};
        planes = 0;
        reached = kInfinity;
        return taps.w < 0;
    }

    [mutating]
    void placeTaps(float3 at, float tapRadius, int count)
    {
        center = at;
        radius = tapRadius;
        tapCount = count;
        tap = 0;
        gathered = float4(0);
    }

    [mutating]
    bool takePlane(float3 gradient, float field)
    {
        let slope = max(length(gradient), 1e-18);
        if (planes == 0 && !hasLookedAround)
        {
            let weight = 1 / max(slope / 1.05, 1);
            rough = Footing.at(p, rough.distance * weight, weight);
            if (!(rough.distance < 2 * depth))
                return false;
        }
        let normal = gradient / slope;
        let excess = min(field / slope + dot(normal, p - center), 4 * depth);
        // The first plane was taken far from the surface.
        if (planes == 1)
            corner = {};
        if (planes > 0)
            reached = min(reached, distance(p, center) + max(field / slope, 0));

        // A plane that only touches the edge that was found adds nothing. One that passes behind it shows that an
        // earlier one was too strict.
        let shortfall = (excess - dot(normal, corner.way())) / depth;
        if (all(corner.lengths.yz <= 0) || abs(shortfall) > 1e-3 || distance(center, p - corner.way()) > 0.03 * depth)
            corner.add(TangentPlane(center, normal, excess, slope), shortfall < -1e-3 ? 0.8 : 0.995);
        corner.solve();

        // Samples keep a little off the surface, so that their taps do not straddle an edge.
        var next = p - corner.way() + (0.008 * depth + 3 * radius) * directionOr(corner.way(), normal);
        var isSettled = planes > 0 && distance(next, center) < 2e-3 * depth + radius;
        // A curved face leaves its plane. Without that plane, a short step leads back to the face, near the edge.
        if (isSettled && planes < kMaxPlanes - 4 && corner.dropStale(next, 0.1 * depth + 4 * radius))
        {
            corner.solve();
            next = p - corner.way();
            stride = 0.04 * depth;
            isSettled = false;
        }
        // Short steps keep the samples near the surface, where planes are true.
        center += (next - center) * (planes == 0 ? 1 : min(stride / max(distance(next, center), 1e-30), 1));
        stride = planes == 0 ? 0.15 * depth : min(2 * stride, 0.15 * depth);
        if (++planes < kMaxPlanes && !isSettled)
            return true;

        var found = corner.footing();
        found.distance = isSettled ? found.distance : max(found.distance, reached);
        if (found.distance < 0.998 * best.distance)
            best = found;
        // A field that understates may have led to another face than the nearest.
        if (hasLookedAround || best.distance < 1.005 * rough.distance)
            return false;
        hasLookedAround = true;
        placeTaps(p, 1.25 * min(best.distance, 1.2 * depth), 14);
        return true;
    }

    /// Beyond the depth, the true distance gives way to the safe one without a jump.
    Footing result()
    {
        if (!(rough.distance < 2 * depth))
            return rough;
        let between = depth + rough.distance / 2;
        if (best.distance < between)
            return best;
        return { between, rough.points, rough.weights / 2, 1 };
    }
}

Footing findFooting<T : ISDF>(T shape, float3 p, float2 depths)
{
    let exactness = shape.exactness();
    var search = NearestSearch.from(p, 0, 0);
    var side = 0.0;
    [loop]
    for (;;)
    {
        let field = shape.dist(side == 0 ? p : search.point());
        if (exactness == Exactness.Everywhere)
            return Footing.at(p, field, 1);
        if (side == 0)
        {
            side = field < 0 ? -1 : 1;
            let depth = field < 0 ? depths.x : depths.y;
            if (!(depth > 0) || (side > 0 && exactness == Exactness.Outside))
                return Footing.at(p, field, 1);
            search = NearestSearch.from(p, side * field, depth);
        }
        else if (!search.take(side * field))
        {
            break;
        }
    }
    let found = search.result();
    return { side * found.distance, found.points, found.weights, side * found.byDepth };
}

[Differentiable]
float fieldOf<T : ISDF>(T shape, float3 p)
{
    return shape.dist(p);
}

/// A field with the shape's sign that is its true distance as far as `depths.x` inside and `depths.y` outside.
[ForwardDerivative(trueDistanceForward)]
[BackwardDerivative(trueDistanceBackward)]
float trueDistance<T : ISDF>(T shape, float3 p, float2 depths)
{
    return findFooting(shape, p, depths).distance;
}

DifferentialPair<float> trueDistanceForward<T : ISDF>(DifferentialPair<T> shape, DifferentialPair<float3> p,
                                                      DifferentialPair<float2> depths)
{
    let found = findFooting(shape.p, p.p, depths.p);
    var tangent = found.byDepth * (found.distance < 0 ? depths.d.x : depths.d.y);
    [loop]
    for (int i = 0; i < (shape.p.exactness() == Exactness.Everywhere ? 1 : 3); ++i)
    {
        if (found.weights[i] != 0)
            tangent += found.weights[i] * fwd_diff(fieldOf<T>)(shape, diffPair(found.points[i], p.d)).d;
    }
    return diffPair(found.distance, tangent);
}

void trueDistanceBackward<T : ISDF>(inout DifferentialPair<T> shape, inout DifferentialPair<float3> p,
                                    inout DifferentialPair<float2> depths, float incoming)
{
    let found = findFooting(shape.p, p.p, depths.p);
    var byShape = T.dzero();
    var byPoint = float3(0);
    [loop]
    for (int i = 0; i < (shape.p.exactness() == Exactness.Everywhere ? 1 : 3); ++i)
    {
        if (found.weights[i] == 0)
            continue;
        var operand = diffPair(shape.p, T.dzero());
        var point = diffPair(found.points[i]);
        bwd_diff(fieldOf<T>)(operand, point, found.weights[i] * incoming);
        byShape = T.dadd(byShape, operand.d);
        byPoint += point.d;
    }
    shape = diffPair(shape.p, byShape);
    p = diffPair(p.p, byPoint);
    depths = diffPair(depths.p, found.byDepth * incoming * (found.distance < 0 ? float2(1, 0) : float2(0, 1)));
}
