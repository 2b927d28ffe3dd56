// What makes an export hard: nested constants, a loop, array and const fields, and a name that the library has too.
import isograd;

struct Bead
{
    float3 center;
    float radii[2];
}

static const Bead kBeads[2] = { { float3(0.3, 0, 0), { 0.1, 0.2 } }, { float3(-0.3, 0.1, 0), { 0.15, 0.25 } } };

struct Margin
{
    const float width = 0;
}

struct Cone : ISDF
{
    float weights[2] = { 1, 1 };
    int size = 0;
    no_diff Margin margin;

    [Differentiable]
    float dist(float3 p)
    {
        var nearest = kInfinity;
        [MaxIters(2)]
        for (int i = 0; i < 2; ++i)
            nearest = smaller(nearest, norm(p - kBeads[i].center) - weights[i] * kBeads[i].radii[size]);
        return nearest - margin.width;
    }
}
