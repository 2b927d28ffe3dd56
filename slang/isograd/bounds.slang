import isograd.math;
import isograd.ray;

/// A stretch of a ray.
struct Span
{
    float near;
    float far;

    bool isEmpty()
    {
        return near > far;
    }
}

/// An axis-aligned box. A side at plus or minus `kInfinity` is open.
struct Bounds
{
    float3 low;
    float3 high;

    static Bounds centered(float3 halfSize)
    {
        return { -halfSize, halfSize };
    }

    bool isEndless()
    {
        return largest(max(-low, high)) > 0.5 * kInfinity;
    }

    Bounds grown(float margin)
    {
        return { low - margin, high + margin };
    }

    Bounds merged(Bounds other)
    {
        return { min(low, other.low), max(high, other.high) };
    }

    /// 0 inside.
    float distanceTo(float3 p)
    {
        return length(max(max(low - p, p - high), 0));
    }

    /// The part of `span` in which a ray is inside. `perDirection` is the reciprocal of its direction.
    Span clip(float3 origin, float3 perDirection, Span span)
    {
        let toLow = (low - origin) * perDirection;
        let toHigh = (high - origin) * perDirection;
        return { max(span.near, largest(min(toLow, toHigh))), min(span.far, smallest(max(toLow, toHigh))) };
    }

    Span clip(DRay ray, Span span)
    {
        return clip(ray.origin, reciprocal(ray.direction), span);
    }
}
