// A mechanical part: a field written from the engineer's own numbers.

import isograd;

/// A herringbone gear around y, with involute teeth, a keyed hub and a pierced web.
/// Two gears mesh if they have the same `toothSize` and opposite `helix`, and stand their pitch radii apart.
struct Gear : ISDF
{
    /// The number of teeth.
    [Range(12, 40)] [Limits(6, 500)] int teeth = 24;
    /// The module: the pitch circle's diameter divided by the number of teeth.
    [Range(0.05, 0.1)] [Limits(1e-6, 1e30)] float toothSize = 0.06;
    /// The angle between the flanks' push and the pitch circle, in degrees.
    [Range(14, 25)] [Limits(1, 35)] float pressureAngle = 20;
    /// The slant of the teeth, in degrees; 0 makes a spur gear.
    [Range(-35, 35)] [Limits(-60, 60)] float helix = 30;
    /// The size of the rim along the axis.
    [Range(0.1, 0.5)] [Limits(0, 1e30)] float width = 0.3;
    /// The radius of the hole for the shaft.
    [Range(0.05, 0.12)] [Limits(0, 1e30)] float bore = 0.1;
    /// The number of spokes.
    [Range(3, 8)] [Limits(2, 100)] int spokes = 6;

    [Differentiable]
    float dist(float3 p)
    {
        let r = radiusOf(p.xz);
        let pitch = teeth * toothSize / 2;
        let bevel = 0.3 * toothSize;

        // The blank, as a lathe would turn it: a disc with a recess on each side, and a hub.
        let hub = 1.9 * bore;
        let rim = pitch - 2.4 * toothSize;
        let disc = -join(pitch + toothSize - r, width / 2 - fold(p.y), 2 * bevel, Joint.Chamfer);
        let recess = -join(rim - r, fold(p.y) - 0.18 * width, 2 * bevel);
        let boss = -join(hub - r, 0.62 * width - fold(p.y), bevel, Joint.Chamfer);
        var d = join(-join(-disc, recess, bevel, Joint.Chamfer), boss, 2 * bevel);

        // What the mill takes away: the gaps between teeth, the windows between spokes, and the bore with its keyway.
        let gap = -join(flank(p, r, pitch), r - pitch + 1.25 * toothSize, bevel);
        let spoke = foldedIntoWedge(p.xz, spokes).y - 0.7 * toothSize;
        let window = -join(spoke, smaller(rim - bevel - r, r - hub - 2 * bevel), 2 * toothSize);
        let keyway = cornerDistance(fold(p.xz - float2(bore, 0)) - 0.3 * bore);
        d = -join(-d, smaller(gap, window), bevel / 2, Joint.Chamfer);
        return -join(-d, smaller(r - bore, keyway), bevel / 2, Joint.Chamfer);
    }

    /// The distance to the side of the nearest tooth. The involutes of one circle are parallel curves, so the distance
    /// between two is the arc between their feet on that circle.
    [Differentiable]
    float flank(float3 p, float r, float pitch)
    {
        let pressure = radians(pressureAngle);
        let base = pitch * cos(pressure);
        let twist = tan(radians(helix)) / pitch;
        let q = foldedIntoWedge(turned(p.xz, twist * fold(p.y)), teeth);
        // atan2 has no derivative on the axis.
        let angle = atan2(q.y, larger(q.x, 1e-6 * pitch));
        let unrolled = root(square(r / base) - 1);
        let foot = kPi / (2 * teeth) + tan(pressure) - pressure;
        // The twist makes the field steeper, by the divisor.
        return smaller(r, base) * (angle + unrolled - atan(unrolled) - foot) / norm(float2(1, base * twist));
    }
}
