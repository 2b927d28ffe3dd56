// Sphere tracing (Hart, 1996) of one shape. The march is never differentiated.
//
// A field can touch zero where no solid begins: on a cut that is flush with a face, and between two solids that abut.
// So the march aims a little below zero, and stops only where the sign really changes.

import isograd.bounds;
import isograd.math;
import isograd.ray;
import isograd.sdf;

struct MarchSettings
{
    /// A length within which rounding hides the surface.
    float tolerance = 1e-5;
    /// The radius that a pixel's cone gains for each unit along the ray. Within it, the march takes a surface for flat.
    float spread = 0;
    /// 1 / the steepest slope of the field.
    float stepScale = 1;
    /// Half of the shape's longest side.
    float size = 1;
    /// The slope of the field on most of the surface.
    float usualSlope = 1;
}

struct MarchResult
{
    /// `kInfinity` for a miss.
    float t;
    int steps;
}

/// A field that stays at zero for this many tolerances is solid there, as inside an unsigned distance or a fractal.
static const float kSolidRun = 200;

/// The longest step that a skimming ray takes blindly. Far out it grows faster than `t`, so that every march ends.
float longestBlindStep(float t, float size)
{
    return (size + t * (1 + t / (64 * size))) / 2048;
}

/// The first point of `span` at which the ray enters or leaves the solid. A span that starts beyond the ray's origin
/// must start outside the solid.
MarchResult march<T : ISDF>(T shape, DRay ray, Span span, MarchSettings settings = {})
{
    // Counting from the span's start keeps short steps from being rounded away far from the origin.
    let start = ray.at(span.near);
    let length = min(span.far - span.near, 1e7 * settings.size);
    let tolerance = settings.tolerance + 1e-7 * largest(abs(start));
    let fieldPerLength = settings.usualSlope * settings.stepScale;

    // `t` is the last point known to be clear, by `clearance`; the next sample lies `step` beyond it.
    var t = 0.0;
    var clearance = 0.0;
    var step = 0.0;
    var side = 1.0;
    // Up to this length, the step needs no proof.
    var trusted = 0.0;
    // A ray that skims a face would crawl. The least step grows, slowly enough not to matter to any other ray.
    var leastStep = tolerance;
    // Where the field fell to zero, if it has not risen since; and the nearest sample that lay well across the surface.
    var entered = kInfinity;
    var crossed = kInfinity;
    var result = MarchResult(kInfinity, 0);

    while (true)
    {
        let isFirst = ++result.steps == 1;
        let at = t + step;
        let slack = tolerance + 2e-7 * at;
        let noise = slack * fieldPerLength;
        let signed = shape.dist(start + at * ray.direction) * settings.stepScale;
        if (isFirst && span.near == 0 && signed < -noise)
            side = -1;
        let distance = side * signed + 2 * noise;

        let isAcross = distance < -noise;
        crossed = isAcross ? at : crossed;
        // A bold step stands only if the clear balls at its two ends overlap.
        if (isAcross || (step > trusted && step > clearance + distance + slack))
        {
            step = min(step, trusted);
        }
        else
        {
            let zero = 2.25 * noise;
            if (distance > zero)
                entered = kInfinity;
            else if (clearance > zero)
                entered = t + step * saturate((clearance - 2 * noise) / (clearance - distance));
            if (distance < noise || at - entered > kSolidRun * slack)
            {
                result.t = span.near + min(entered, at);
                break;
            }
            t = at;
            if (!(t + distance < length + 2 * slack) && crossed == kInfinity)
                break;

            // Step as far as would be safe if the surface were flat (Balint and Valasek, "Accelerating Sphere
            // Tracing", 2018), less a tenth of the gain. On a convex shape that never fails.
            let slope = isFirst ? -1 : clamp((distance - clearance) / step, -1.0, 0.8);
            clearance = distance;
            leastStep = max(min(1.04 * leastStep, longestBlindStep(t, settings.size)), slack);
            trusted = max(max(distance, leastStep), t - entered);
            if (distance < 8 * noise + settings.spread * fieldPerLength * (span.near + t) &&
                slope < -0.05 * fieldPerLength)
                trusted = max(trusted, distance / -slope);
            step = max(distance * (0.1 + 1.8 / (1 - slope)), trusted);
        }

        if (!(t + step < crossed))
        {
            step = (crossed - t) / 2;
            // The field jumps here, or is steeper than was known.
            if (!(step > slack / 2))
            {
                result.t = crossed < kInfinity ? span.near + min(entered, t + step) : kInfinity;
                break;
            }
        }
    }
    return result;
}
