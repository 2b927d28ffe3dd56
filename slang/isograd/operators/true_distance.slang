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

    [mutating]
    void removeIf(bool isUnwanted)
    {
        normal = select(isUnwanted, float3(0), normal);
        excess = select(isUnwanted, 0, excess);
    }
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

    [mutating]
    void clear()
    {
        a.removeIf(true);
        b.removeIf(true);
        c.removeIf(true);
        lengths = float3(0);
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
        c.removeIf(isStale.z);
        b.removeIf(isStale.y && !isStale.z);
        a.removeIf(isStale.x && !any(isStale.yz));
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
        let alone = select(e == largest(e), max(e, 0), float3(0)) * float3(1, e.y > e.x, e.z > max(e.x, e.y));
        var best = float4(alone, square(max(largest(e), 0)));
        offer(best, float3(e.x - ab * e.y, e.y - ab * e.x, 0), 1 - ab * ab, e);
        offer(best, float3(e.x - ac * e.z, 0, e.z - ac * e.x), 1 - ac * ac, e);
        offer(best, float3(0, e.y - bc * e.z, e.z - bc * e.y), 1 - bc * bc, e);
        offer(best, float3(dot(toCorner, byA), dot(toCorner, byB), dot(toCorner, byC)), square(dot(a.normal, byA)), e);
        lengths = best.xyz;
    }

    /// `best` has the lengths, and the square of their distance.
    static void offer(inout float4 best, float3 scaled, float determinant, float3 excess)
    {
        let lengths = scaled / determinant;
        let squared = dot(lengths, excess);
        let isBetter = all(bool3(determinant > 1e-4, smallest(scaled) >= 0, squared > best.w));
        best = select(isBetter, float4(lengths, squared), best);
    }

    Footing footing()
    {
        let distance = length(way());
        let shares = distance > 0 ? lengths / distance : float3(1, 0, 0);
        return { distance, float3x3(a.takenAt, b.takenAt, c.takenAt), shares / float3(a.slope, b.slope, c.slope), 0 };
    }
}

/// The corners of a cube, of which the first four make a tetrahedron, and then the axes. A mask has a bit for each.
float3 tapDirection(int index)
{
    let isAhead = int3(0x1c3, 0x4a5, 0x1069) >> index & 1;
    let isBehind = int3(0x23c, 0x85a, 0x2096) >> index & 1;
    return float3(isAhead - isBehind) * (index < 8 ? 0.57735027 : 1);
}

/// The search, turned inside out: it names points, and is told the field there, with the sign that makes it positive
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
    int tapCount = 4;

    Corner corner = {};
    int planes = 0;
    /// The shortest way to the surface by one of the samples. It stands in if the planes do not settle.
    float reached = kInfinity;
    float stride = 0;
    bool hasLookedAround = false;

    static NearestSearch from(float3 p)
    {
        return { p, 0, Footing.at(p, 0, 1), Footing.at(p, kInfinity, 0), p, 0 };
    }

    [mutating]
    void begin(float field, float wantedDepth)
    {
        depth = wantedDepth;
        rough.distance = field;
        radius = planeRadius(p, depth);
    }

    static float planeRadius(float3 p, float depth)
    {
        return 5e-4 * depth + 2e-5 * largest(abs(p));
    }

    /// Adds a tap to what those before it gave. For a plane, that is the gradient and the value. Otherwise it is the
    /// lowest tap and its value.
    float4 gather(float4 taps, float3 direction, float field)
    {
        if (tapCount == 4)
            return taps + float4(direction * (0.75 / radius), 0.25) * field;
        let isLowest = field < taps.w && dot(direction, corner.way()) > -0.7 * best.distance;
        return isLowest ? float4(center + radius * direction, field) : taps;
    }

    /// Returns whether the search goes on.
    [mutating]
    bool take(float4 taps)
    {
        if (tapCount == 4)
            return takePlane(taps.xyz, taps.w);
        placeTaps(taps.xyz, planeRadius(p, depth), 4);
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
        if (planes <= 1)
            corner.clear();
        if (planes > 0)
            reached = min(reached, distance(p, center) + max(field / slope, 0));

        // A plane that only touches the edge that was found adds nothing. One that passes behind it shows that an
        // earlier one was too strict.
        let shortfall = (excess - dot(normal, corner.way())) / depth;
        if (all(corner.lengths.yz <= 0) || abs(shortfall) > 1e-3 || distance(center, p - corner.way()) > 0.03 * depth)
            corner.add(TangentPlane(center, normal, excess, slope), shortfall < -1e-3 ? 0.8 : 0.995);

        // It has two turns at most. Its one exit is at its end, or a driver would compile `solve` twice.
        var next = center;
        var isSettled = false;
        var drops = 0;
        [loop]
        for (var turn = 0; turn == drops; ++turn)
        {
            corner.solve();
            // Samples keep a little off the surface, so that their taps do not straddle an edge.
            let standoff = select(turn == 0, 0.008 * depth + 3 * radius, 0);
            next = p - corner.way() + standoff * directionOr(corner.way(), normal);
            isSettled = distance(next, center) < select(planes > 0 && turn == 0, 2e-3 * depth + radius, 0);
            // A curved face leaves its plane. Without that plane, a short step leads back to the face, near the edge.
            let limit = select(isSettled && planes < kMaxPlanes - 4, 0.1 * depth + 4 * radius, kInfinity);
            drops += int(corner.dropStale(next, limit));
        }
        stride = drops > 0 ? 0.04 * depth : stride;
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
    var search = NearestSearch.from(p);
    // The first turn has one tap, at `p`, which tells the side.
    var side = 0.0;
    [loop]
    for (;;)
    {
        var field = 0.0;
        var taps = float4(0);
        [loop]
        for (int tap = 0;;)
        {
            let direction = tapDirection(tap);
            field = shape.dist(side == 0 ? p : search.center + search.radius * direction);
            if (exactness == Exactness.Everywhere)
                return Footing.at(p, field, 1);
            taps = search.gather(taps, direction, side * field);
            if (side == 0 || ++tap == search.tapCount)
                break;
        }
        if (side == 0)
        {
            side = field < 0 ? -1 : 1;
            let depth = field < 0 ? depths.x : depths.y;
            if (!(depth > 0) || (side > 0 && exactness == Exactness.Outside))
                return Footing.at(p, field, 1);
            search.begin(side * field, depth);
        }
        else if (!search.take(taps))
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

/// A field that is the shape's true distance as far as `depths.x` inside and `depths.y` outside. It has the shape's
/// sign, or with `isFolded` none: reverse mode would search a second time for the argument of a `fold`.
[ForwardDerivative(trueDistanceForward)]
[BackwardDerivative(trueDistanceBackward)]
float trueDistance<T : ISDF>(T shape, float3 p, float2 depths, bool isFolded)
{
    let distance = findFooting(shape, p, depths).distance;
    return isFolded ? abs(distance) : distance;
}

DifferentialPair<float> trueDistanceForward<T : ISDF>(DifferentialPair<T> shape, DifferentialPair<float3> p,
                                                      DifferentialPair<float2> depths, bool isFolded)
{
    let found = findFooting(shape.p, p.p, depths.p);
    var tangent = found.byDepth * (found.distance < 0 ? depths.d.x : depths.d.y);
    [loop]
    for (int i = 0; i < (shape.p.exactness() == Exactness.Everywhere ? 1 : 3); ++i)
    {
        if (found.weights[i] != 0)
            tangent += found.weights[i] * fwd_diff(fieldOf<T>)(shape, diffPair(found.points[i], p.d)).d;
    }
    let side = isFolded && found.distance < 0 ? -1.0 : 1.0;
    return diffPair(side * found.distance, side * tangent);
}

void trueDistanceBackward<T : ISDF>(inout DifferentialPair<T> shape, inout DifferentialPair<float3> p,
                                    inout DifferentialPair<float2> depths, bool isFolded, float byResult)
{
    let found = findFooting(shape.p, p.p, depths.p);
    let incoming = isFolded && found.distance < 0 ? -byResult : byResult;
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
