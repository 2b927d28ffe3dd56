import isograd;

/// A small network that bends a ball. Its tensors are those of three of PyTorch's `Linear` layers.
struct Neural : ISDF
{
    [Shape("24, 3")] Tensor weight0;
    [Shape("24")] Tensor bias0;
    [Shape("24, 24")] Tensor weight1;
    [Shape("24")] Tensor bias1;
    [Shape("1, 24")] Tensor weight2;
    [Shape("1")] Tensor bias2;

    [Differentiable]
    float dist(float3 p)
    {
        let x : float[3] = { p.x, p.y, p.z };
        let hidden = activated(dense<24, 24>(weight1, bias1, activated(dense<24, 3>(weight0, bias0, x))));
        let field = length(p) - 0.5 + dense<1, 24>(weight2, bias2, hidden)[0];
        // Outside the box that it was trained in, a network may say anything.
        return max(field, largest(abs(p)) - 1);
    }
}

[Differentiable]
float[24] activated(float[24] x)
{
    [ForceUnroll]
    for (int i = 0; i < 24; ++i)
        x[i] = sin(3 * x[i]);
    return x;
}
