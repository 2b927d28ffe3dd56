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
    /// What the tolerance of an exact field gains for each unit along the ray, for rays that stand for a pixel's cone.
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

/// A sample of an inexact field touches zero if it is less than this many times the noise above where the march aims.
static const float kTouching = 2.25;

/// What rounding hides for each unit along a ray: two steps of a float.
static const float kRounding = 2e-7;

/// The longest step that a skimming ray takes blindly. Far out it grows faster than `t`, so that every march ends.
float longestBlindStep(float t, float size)
{
    return size / 2048 + t * (1.0 / 2048 + t * (1 / (64 * 2048 * size)));
}

/// In place of a result, for a march that has used up its steps.
static const float kPaused = -kInfinity;

/// How far a march has got. It can stop after any step and go on later, with the same ray, span and settings.
struct March
{
    /// The last point known to be clear, by `clearance`; the next sample lies `step` beyond it.
    float t;
    float clearance;
    float step;
    /// What the field is multiplied by: negative inside the solid.
    float scale;
    /// A ray that skims a face would crawl. The least step grows, slowly enough not to matter to any other ray.
    float leastStep;
    /// Where the field last came down to zero.
    float entered;

    static March begin(DRay ray, Span span, MarchSettings settings)
    {
        return { 0, 0, 0, settings.stepScale, toleranceAt(ray.at(span.near), settings), kInfinity };
    }

    static float toleranceAt(float3 start, MarchSettings settings)
    {
        return settings.tolerance + 1e-7 * largest(abs(start));
    }

    /// `mostSteps` is 0 for no limit.
    [mutating]
    MarchResult goOn<T : ISDF>(T shape, DRay ray, Span span, MarchSettings settings, int mostSteps)
    {
        // Counting from the span's start keeps short steps from being rounded away far from the origin.
        let start = ray.at(span.near);
        let length = clamp(span.far - span.near, 0, 1e7 * settings.size);
        let tolerance = toleranceAt(start, settings);
        // An exact field is zero only on a surface, so a ray may stop as soon as it is near.
        let isExact = shape.exactness() == Exactness.Everywhere;
        // Differences in the scaled field below `noiseAtStart + noiseGain * t` mean nothing.
        let fieldPerLength = isExact ? 1 : settings.usualSlope * settings.stepScale;
        let noiseAtStart = isExact ? tolerance + settings.spread * span.near : tolerance * fieldPerLength;
        let noiseGain = isExact ? kRounding + settings.spread : kRounding * fieldPerLength;

        var steps = 0;
        // Of the last sample. `depth` is how far below zero the field must fall, and `distance` counts from there.
        float noise, depth, distance;

        // This loop is most of a picture's time. All that can wait for its end, or for a sample near zero, does.
        while (true)
        {
            if (mostSteps > 0 && steps == mostSteps)
                return { kPaused, steps };
            ++steps;
            let at = t + step;
            noise = noiseAtStart + noiseGain * at;
            depth = isExact ? 0 : 2 * noise;
            let field = shape.dist(start + at * ray.direction);
            distance = isExact ? field * scale : field * scale + depth;

            // A bold step stands only if the clear balls at its two ends overlap.
            let safe = max(clearance, leastStep);
            if (step > max(safe, clearance + distance + noise))
            {
                step = safe;
                continue;
            }
            if (distance < (isExact ? 1 : kTouching) * noise)
            {
                let slack = tolerance + kRounding * at;
                if (step == 0 && span.near == 0 && distance < depth / 2)
                {
                    // The ray starts inside.
                    scale = -scale;
                    distance = 2 * depth - distance;
                }
                else if (isExact)
                {
                    // A ray that starts on the surface and moves away does not hit it.
                    if (distance < clearance)
                        break;
                }
                else if ((distance < -noise && step > slack) ||
                         (clearance >= kTouching * noise && step <= leastStep && step > max(clearance, 8 * slack)))
                {
                    // A step that ends deep across the surface was blind, or the field jumps. Nor does a long blind
                    // step tell where the field came down to zero.
                    step /= 2;
                    continue;
                }
                else
                {
                    entered = clearance >= kTouching * noise ? t + clearance - depth : entered;
                    if (distance < noise || at - entered > kSolidRun * slack)
                        break;
                }
            }

            // As integers, since a NaN must end the march on any device.
            if (asuint(abs(at + field * scale)) >= (asuint(length) & 0x7fffffff))
                return { kInfinity, steps };
            // Step as far as would be safe if the surface were flat (Balint and Valasek, "Accelerating Sphere Tracing",
            // 2018), less a tenth of the gain. On a convex shape that never fails.
            // `gain` is 1 / (1 - the field's slope).
            let gain = step / max(step + clearance - distance, 0.2 * step + 1e-30);
            t = at;
            clearance = distance;
            leastStep = min(1.04 * leastStep, longestBlindStep(t, settings.size) + tolerance);
            step = max(distance * (0.1 + 1.8 * max(gain, 0.5)), leastStep);
        }

        let isBracketed = isExact ? distance < 0 && step > 0 : distance < noise && clearance >= kTouching * noise;
        let crossing = t + step * (clearance - depth) / (clearance - distance);
        let reached = isExact ? t + step + distance : min(entered, t + step);
        return { span.near + (isBracketed ? crossing : reached), steps };
    }
}

/// The first point of `span` at which the ray enters or leaves the solid. A span that starts beyond the ray's origin
/// must start outside the solid.
MarchResult march<T : ISDF>(T shape, DRay ray, Span span, MarchSettings settings = {})
{
    var progress = March.begin(ray, span, settings);
    return progress.goOn(shape, ray, span, settings, 0);
}
