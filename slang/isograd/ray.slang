/// A differentiable ray. Its direction has length 1, so that t measures distance.
struct DRay : IDifferentiable
{
    float3 origin;
    float3 direction;

    [Differentiable]
    float3 at(float t)
    {
        return origin + t * direction;
    }
}

#define ANCHORS_OF_ray
#include "isograd/anchors.slangh"
