// Calls the shading helpers from plain code, before helpers.slang differentiates them.

import isograd;

float plainSum(float x)
{
    let v = float3(x);
    return fresnel(x, 1.5).reflectance + headOnReflectance(x) + schlickWeight(x) + fractalNoise(v, 2, 0) +
           gradientNoise(v) + seenAlongAxis(0, v, v).x + sampleCone(v.xy, x).x + mirrored(v, v).x + seenFrom(v, v).x +
           Ggx.fromRoughness(x).masking(v) + PointLight(v, v).sample(-v, v.xy).weight.x +
           SunLight(v, v, x).sample(v, v.xy).weight.x + GradientSky(v, v).radiance(v).x +
           Constant(v).evaluate({}).x + DiffuseBsdf(v).eval(v, v).x + MetalBsdf(v, Ggx(x)).eval(v, v).x;
}
