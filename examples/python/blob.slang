// What distances.py calls. It needs nothing of isograd but the Slang modules.
import isograd;

/// A ball that melts into a ring.
[Differentiable]
float blobDistance(float3 p, float radius)
{
    SmoothUnion<Sphere, Torus> blob = { { radius }, { 1, 0.2 }, 0.25 };
    return blob.dist(p);
}
