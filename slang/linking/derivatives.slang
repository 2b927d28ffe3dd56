// The holes as differentiable functions. Forward mode has derivatives by a point of space or of the film and no others,
// so a kernel that needs more in that mode has no template.

import isograd;
import engine.gradients.tracked;
import linking.holes;

// Reverse mode stores arguments and reads them back, so what the linker must know is a generic argument here: `kWhose`,
// and whether the value's numbers have derivatives.

/// The holes' arguments of these names.
struct Whereabouts
{
    uint2 at;
    uint3 place;
}

/// A number that the linker has read, with the derivatives of the word of the parameter buffer that `place` names.
[ForwardDerivative(trackedWordForward)]
[BackwardDerivative(trackedWordBackward)]
float trackedWord(no_diff float value, uint3 place)
{
    return value;
}

DifferentialPair<float> trackedWordForward(float value, uint3 place)
{
    return diffPair(value, 0.0);
}

void trackedWordBackward(float value, uint3 place, float incoming)
{
    parameterBackward(place.x, place.y, place.z, incoming);
}

[ForwardDerivative(linkedDistanceForward)]
[BackwardDerivative(linkedDistanceBackward)]
float linkedDistance<let kWhose : uint, let kIsTracked : bool>(Whereabouts of, float3 p)
{
    return linked_distance(kWhose, of.at, p);
}

DifferentialPair<float> linkedDistanceForward<let kWhose : uint, let kIsTracked : bool>(Whereabouts of, DifferentialPair<float3> p)
{
    return diffPair(linkedDistance<kWhose, kIsTracked>(of, p.p), dot(linked_gradient(kWhose, of.at, p.p), p.d));
}

void linkedDistanceBackward<let kWhose : uint, let kIsTracked : bool>(Whereabouts of, inout DifferentialPair<float3> p, float incoming)
{
    if (kIsTracked)
        p = diffPair(p.p, linked_distanceBackward(kWhose, of.at, of.place, p.p, incoming));
    else
        p = diffPair(p.p, linked_gradient(kWhose, of.at, p.p) * incoming);
}

[ForwardDerivative(linkedUvForward)]
[BackwardDerivative(linkedUvBackward)]
float2 linkedUv<let kWhose : uint>(Whereabouts of, float3 p)
{
    return linked_coordinates(kWhose, of.at, p).xy;
}

DifferentialPair<float2> linkedUvForward<let kWhose : uint>(Whereabouts of, DifferentialPair<float3> p)
{
    return diffPair(linkedUv<kWhose>(of, p.p), linked_uvChange(kWhose, of.at, p.p, p.d));
}

[ForwardDerivative(linkedRayForward)]
[BackwardDerivative(linkedRayBackward)]
float2x3 linkedRay<let kWhose : uint>(Whereabouts of, float2 film, no_diff float2 lens)
{
    return linked_ray(kWhose, of.at, film, lens);
}

DifferentialPair<float2x3> linkedRayForward<let kWhose : uint>(Whereabouts of, DifferentialPair<float2> film, float2 lens)
{
    return diffPair(linkedRay<kWhose>(of, film.p, lens), linked_rayChange(kWhose, of.at, film.p, film.d, lens));
}

// The rest is taken only of values that are tracked.

void linkedUvBackward<let kWhose : uint>(Whereabouts of, inout DifferentialPair<float3> p, float2 incoming)
{
    p = diffPair(p.p, linked_uvBackward(kWhose, of.at, of.place, p.p, incoming));
}

void linkedRayBackward<let kWhose : uint>(Whereabouts of, inout DifferentialPair<float2> film, float2 lens, float2x3 incoming)
{
    film = diffPair(film.p, linked_rayBackward(kWhose, of.at, of.place, film.p, lens, incoming));
}

[BackwardDerivative(linkedColorBackward)]
float3 linkedColor<let kWhose : uint>(Whereabouts of, float3x3 point, no_diff float4x3 footprint)
{
    return linked_evaluate(kWhose, of.at, point, footprint);
}

void linkedColorBackward<let kWhose : uint>(Whereabouts of, inout DifferentialPair<float3x3> point, float4x3 footprint, float3 incoming)
{
    point = diffPair(point.p, linked_evaluateBackward(kWhose, of.at, of.place, point.p, footprint, incoming));
}

[BackwardDerivative(linkedLightBackward)]
float2x4 linkedLight<let kWhose : uint>(Whereabouts of, float3 p, no_diff float2 u)
{
    return linked_sampleLight(kWhose, of.at, p, u);
}

void linkedLightBackward<let kWhose : uint>(Whereabouts of, inout DifferentialPair<float3> p, float2 u, float2x4 incoming)
{
    p = diffPair(p.p, linked_sampleLightBackward(kWhose, of.at, of.place, p.p, u, incoming));
}

[BackwardDerivative(linkedAlongBackward)]
float4 linkedAlong<let kWhose : uint>(Whereabouts of, float3 p)
{
    return linked_along(kWhose, of.at, p);
}

void linkedAlongBackward<let kWhose : uint>(Whereabouts of, inout DifferentialPair<float3> p, float4 incoming)
{
    p = diffPair(p.p, linked_alongBackward(kWhose, of.at, of.place, p.p, incoming));
}

[BackwardDerivative(linkedRadianceBackward)]
float3 linkedRadiance<let kWhose : uint>(Whereabouts of, float3 p)
{
    return linked_radiance(kWhose, of.at, p);
}

void linkedRadianceBackward<let kWhose : uint>(Whereabouts of, inout DifferentialPair<float3> p, float3 incoming)
{
    p = diffPair(p.p, linked_radianceBackward(kWhose, of.at, of.place, p.p, incoming));
}
