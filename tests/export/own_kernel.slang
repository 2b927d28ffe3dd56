// A kernel for another host, which takes shapes, operators, normals and filtering from the library.
import isograd;

RWStructuredBuffer<float4> values;

[shader("compute")]
[numthreads(8, 1, 1)]
void shade(uint3 thread: SV_DispatchThreadID)
{
    SmoothUnion<Sphere, Torus> shape = { { 0.4 }, { 0.6, 0.1 }, 0.2 };
    Checker<Constant, Constant> checker = { { float3(0.8) }, { float3(0.2) }, 0.5, float3(1) };
    let p = values[thread.x].xyz;
    TexturePoint at = {};
    at.position = p;
    at.normal = normalOf(shape, p);
    at.footprint = footprintOn(shape, p, float3(0.01, 0, 0), float3(0, 0.01, 0));
    values[thread.x] = float4(checker.evaluate(at) * at.normal, shape.dist(p));
}
