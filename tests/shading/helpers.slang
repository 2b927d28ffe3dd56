// Authors call these helpers from plain and differentiable code alike. See host/compiler/worker/anchors.h.

import isograd;
import helpers_plain;

[Differentiable]
float helper(float x, uint which)
{
    let v = float3(x);
    let u = float2(0.3);
    TexturePoint at = {};
    float values[] = { fresnel(x, 1.5).reflectance,
                       headOnReflectance(x),
                       schlickWeight(x),
                       fractalNoise(v, 2, 0),
                       gradientNoise(v),
                       seenAlongAxis(0, v, v).x,
                       sampleCone(u, x).x,
                       mirrored(v, v).x,
                       seenFrom(v, v).x,
                       Ggx.fromRoughness(x).masking(float3(0.8, 0, 0.6)),
                       PointLight(v, v).sample(-v, u).weight.x,
                       SunLight(v, v, x).sample(v, u).weight.x,
                       GradientSky(v, v).radiance(v).x,
                       Constant(v).evaluate(at).x,
                       DiffuseBsdf(v).eval(v, v).x,
                       MetalBsdf(v, Ggx(x)).eval(v, v).x };
    return values[which];
}

/// Forward, reverse, and central differences.
RWStructuredBuffer<float4> slopes;

[shader("compute")] [numthreads(16, 1, 1)]
void main(uint i : SV_DispatchThreadID, uniform float x)
{
    let plain = plainSum(x);
    var reverse = diffPair(x, 0.0);
    bwd_diff(helper)(reverse, i, 1);
    let difference = (helper(x + 1e-3, i) - helper(x - 1e-3, i)) / 2e-3;
    slopes[i] = float4(fwd_diff(helper)(diffPair(x, 1.0), i).d, reverse.d, difference, plain);
}
