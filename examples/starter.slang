import isograd;

/// A ball with a groove around its equator.
struct Starter : ISDF
{
    /// The radius of the ball.
    [Range(0.3, 1)] [Limits(0, 1e30)] float radius = 0.5;
    /// The radius of the groove.
    [Range(0, 0.25)] [Limits(0, 1e30)] float groove = 0.1;

    /// The distance from `p` to the surface, negative inside.
    [Differentiable]
    float dist(float3 p)
    {
        let ball = length(p) - radius;
        let ring = length(float2(length(p.xz) - radius, p.y)) - groove;
        return max(ball, -ring);
    }
}
