// A fractal: a loop that folds space, which autodiff goes through like any other code.

import isograd;

/// Menger's sponge, with space turned a little between the levels.
/// Folds and turns keep distances, and the zoom is divided out, so the field is never too steep.
struct Sponge : ISDF
{
    /// How often the pattern repeats inside itself.
    [Range(1, 4)] [Limits(0, 6)] int levels = 3;
    /// The turn between levels, in degrees about x, y and z. Zeros give the classic sponge.
    [Range(-20, 20)] float3 turn = float3(0, 0, 0);
    /// How much smaller each level is.
    [Range(2.6, 3.2)] [Limits(1.1, 10)] float zoom = 3;
    /// The radius of the smallest cubes' edges, as a share of their half size.
    [Range(0, 0.5)] [Limits(0, 1)] float rounding = 0.1;

    [Differentiable]
    float dist(float3 p)
    {
        let frame = Frame.rotated(turn);
        var scale = 1.0;
        // Autodiff needs the most rounds that a loop can make, and does not check it: `levels` is limited to match.
        [MaxIters(6)]
        for (int level = 0; level < levels; ++level)
        {
            // Of the 20 smaller copies, folding leaves the one at a corner and the one in the middle of an edge.
            p = ascending(fold(p)) * zoom;
            p = float3(fold(p.x - (zoom - 1) / 2) - (zoom - 1) / 2, p.yz - (zoom - 1));
            p = frame.toLocal(p);
            scale *= zoom;
        }
        return (cornerDistance(fold(p) - 1 + rounding) - rounding) / scale;
    }
}
