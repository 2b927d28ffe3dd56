// Sphere tracing (Hart, 1996) of one shape. The march is never differentiated.

import isograd.bounds;
import isograd.math;
import isograd.ray;
import isograd.sdf;

static const int kMaxMarchSteps = 512;

struct MarchSettings
{
    /// A point this near the surface is on it.
    float tolerance = 1e-5;
    /// What the tolerance gains for each unit along the ray, for rays that stand for a pixel's cone.
    float spread = 0;
    /// 1 / the steepest slope of the field.
    float stepScale = 1;
}

struct MarchResult
{
    /// `kInfinity` for a miss.
    float t;
    int steps;
}

/// The first point of `span` at which the ray enters or leaves the solid. A span that starts beyond the ray's origin
/// must start outside the solid.
MarchResult march<T : ISDF>(T shape, DRay ray, Span span, MarchSettings settings = {})
{
    // Counting from the span's start keeps short steps from being rounded away far from the origin.
    let start = ray.at(span.near);
    let length = span.far - span.near;
    let tolerance = settings.tolerance + settings.spread * span.near + 1e-7 * largest(abs(start));

    // `t` is the last point known to be clear, by `clearance`; the next sample lies `step` beyond it.
    var t = 0.0;
    var clearance = 0.0;
    var step = 0.0;
    var side = 1.0;
    // A ray that skims a face would crawl. The least step grows, slowly enough not to matter to any other ray.
    var leastStep = tolerance;
    var result = MarchResult(kInfinity, 0);

    while (++result.steps <= kMaxMarchSteps)
    {
        let isFirst = result.steps == 1;
        let signed = shape.dist(start + (t + step) * ray.direction) * settings.stepScale;
        if (isFirst && span.near == 0 && signed < 0)
            side = -1;
        let distance = side * signed;
        let slack = tolerance + settings.spread * t;

        // A bold step stands only if the clear balls at its two ends overlap.
        if (step > max(clearance, leastStep) && (distance < -slack || step > clearance + distance + slack))
        {
            step = max(clearance, leastStep);
            continue;
        }
        // A ray that starts on the surface and moves away does not hit it.
        if (distance < slack && distance < clearance)
        {
            let beyond = distance < 0 && !isFirst ? step * clearance / (clearance - distance) : step + distance;
            result.t = span.near + t + beyond;
            break;
        }

        t += step;
        if (!(t + distance < length))
            break;
        // Step as far as would be safe if the surface were flat (Balint and Valasek, "Accelerating Sphere Tracing",
        // 2018), less a tenth of the gain. On a convex shape that never fails.
        let slope = isFirst ? -1 : clamp((distance - clearance) / step, -1.0, 0.8);
        clearance = distance;
        leastStep *= 1.04;
        step = max(distance * (0.1 + 1.8 / (1 - slope)), leastStep);
    }
    return result;
}
