// The share of light that a rough surface scatters at its first facet. Dividing by it gives back what would leave after
// more bounces (Turquin, "Practical Multiple Scattering Compensation for Microfacet Models", 2019).
// A small network stands for a table of three dimensions. tools/fit_albedo.py fits it, to 0.2% on average.

import isograd.materials.fresnel;
import isograd.materials.ggx;
import isograd.math;

[Differentiable]
float4 squash(float4 x)
{
    return x * rsqrt(1 + x * x);
}

/// `boundary` describes the two media, as in `glassAlbedo`.
[Differentiable]
float fittedAlbedo(Ggx facets, float cosine, float4 boundary)
{
    let view = float4(facets.alpha / (facets.alpha + cosine), root(facets.alpha), cosine, 1);
    let a0 = squash(
        mul(float4x4(-0.0701, -0.1914, 1.2414, 0.9240, 0.7693, 0.6237, 1.1932, -2.5339,
                     -1.0341, -0.0031, 1.2944, 1.2086, -1.0599, -1.1578, -0.3198, 1.2636), view) +
        mul(float4x4(0.5481, -0.4738, 2.2368, 0.5045, -1.0340, -0.0182, -0.5919, -0.0410,
                     0.5907, 0.2465, 2.3689, 0.2765, -0.8355, 1.0667, -0.0348, 0.0916), boundary));
    let a1 = squash(
        mul(float4x4(-2.4484, 1.1241, 0.5870, -0.1633, 0.7008, -1.3486, -0.2506, -0.5761,
                     3.1460, -1.1723, -2.8622, -2.2752, 1.1648, -0.2555, -0.3812, -1.2780), view) +
        mul(float4x4(2.4066, -1.9875, -0.2926, -1.0152, -0.8248, 1.4017, 0.1887, 0.2073,
                     0.2040, -4.7609, 0.1151, -0.3488, 1.7735, 0.8991, -0.3771, -0.1561), boundary));
    let a2 = squash(
        mul(float4x4(-0.1713, -0.8091, 1.2418, 1.5628, -2.5521, 0.0577, 0.0314, 0.7939,
                     -1.2989, -0.3419, 0.3656, 0.1206, -0.7291, 0.6286, -0.3663, 0.6523), view) +
        mul(float4x4(0.4254, 0.8647, 1.9962, -0.6618, -0.1175, 0.1361, -0.2074, 0.4287,
                     -1.8422, 2.1018, 1.2817, 0.0252, 0.1784, 0.6291, -2.0279, 0.2301), boundary));
    let b0 = squash(
        mul(float4x4(-2.3868, 0.6790, 2.4086, -1.4266, 0.6494, 0.0615, 0.1691, -0.9288,
                     -1.5913, 0.3613, -0.6538, -1.2251, -0.0295, -1.0677, -0.0371, -0.0243), a0) +
        mul(float4x4(-0.4219, -0.4362, 0.2497, -0.4019, -0.5550, 0.5613, -1.3845, -0.1556,
                     -0.0842, -0.4487, 1.2059, -2.0051, 0.8805, 1.0883, -0.5035, -0.5921), a1) +
        mul(float4x4(-1.2383, 1.5469, -0.5617, 2.7155, 0.6236, 0.1193, 0.1440, -1.2572,
                     -0.1092, 0.3952, 0.4395, 0.1809, -0.3845, -0.8841, -0.3598, 1.0654), a2) +
        float4(-0.9157, -0.7907, -1.3142, 0.8146));
    let b1 = squash(
        mul(float4x4(0.0049, -1.5453, 1.3883, 0.5009, 0.5014, 0.8253, -0.2981, 2.0445,
                     0.6601, -0.9561, 0.2637, -0.1328, -4.0250, -1.5775, 2.1709, 1.4330), a0) +
        mul(float4x4(0.3632, 0.9391, -0.1152, 0.1689, -0.5456, 1.4336, -3.5840, 2.9265,
                     0.0685, 0.4197, -0.5333, 0.0241, 0.5992, 2.0049, -2.4363, -0.8136), a1) +
        mul(float4x4(-0.3917, -0.0935, -0.1362, -0.6890, 0.6555, -0.6064, -0.9472, -2.0484,
                     -0.9630, 0.5962, -0.1333, 0.0354, 0.2730, -1.6837, 0.1682, 0.0460), a2) +
        float4(0.5983, 1.5738, -0.5547, 0.9715));
    let b2 = squash(
        mul(float4x4(0.0144, -0.6282, -0.3932, 1.1177, -0.4409, -0.3612, 0.2298, -0.5262,
                     0.6092, -2.0551, 2.5936, -0.5414, 0.4047, 0.6947, 0.7593, -0.4928), a0) +
        mul(float4x4(1.8359, -0.1443, -1.3994, 1.3664, -0.5316, 0.9197, -0.2082, 0.6589,
                     1.5839, 2.1089, -1.2145, -0.3344, 1.4903, 0.3231, -0.1926, 0.9802), a1) +
        mul(float4x4(0.9938, -0.5469, -0.3706, 0.0279, 1.5173, 0.5556, -0.3468, -1.4325,
                     -1.6021, -0.8223, 0.5004, 0.2946, 1.4062, -0.7919, 0.1637, -1.0348), a2) +
        float4(0.9194, 0.1067, -1.9296, 0.5762));
    let loss = dot(float4(-0.3938, 1.2605, -0.8167, 0.7358), b0) + dot(float4(-0.3982, 3.7641, 1.0535, -5.2099), b1) +
               dot(float4(-1.1853, -1.2640, -0.9111, 0.6081), b2) + 1.0946;
    return exp(-view.x * loss);
}

/// Of facets that reflect everything, seen at this cosine. Not for a smooth surface.
[Differentiable]
float mirrorAlbedo(Ggx facets, float cosine)
{
    return fittedAlbedo(facets, cosine, float4(1, 1, cosine / (cosine + facets.alpha), 1));
}

/// Of facets that reflect and refract. `eta` is as for `fresnel`.
[Differentiable]
float glassAlbedo(Ggx facets, float cosine, float eta)
{
    let contrast = (eta - 1) / (eta + 1);
    let overCritical = cosine - root(1 - eta * eta);
    return fittedAlbedo(facets, cosine,
                        float4(contrast, root(fold(contrast)), overCritical / (fold(overCritical) + facets.alpha),
                               fresnel(cosine, eta).reflectance));
}

#define ANCHORS_OF_materials_ggx_albedo
#include "isograd/anchors.slangh"
