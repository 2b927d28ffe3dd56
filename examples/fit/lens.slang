import isograd;

/// A round lens about the y axis, whose two faces bulge alike.
struct Lens : ISDF
{
    [Range(0.1, 1)] [Limits(0.01, 100)] float radius = 0.5;
    /// How far each face rises from the rim.
    [Range(0.01, 0.3)] [Limits(0.005, 100)] float bulge = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        let ball = (radius * radius + bulge * bulge) / (2 * bulge);
        return length(float3(p.x, abs(p.y) + ball - bulge, p.z)) - ball;
    }
}
