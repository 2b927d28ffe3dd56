// The measurements behind `isograd check`. host/check chooses the points and judges the results.

import isograd;
import engine.dispatch.loop_limit;
import engine.scene.loading;
import engine.scene.tensor_memory;
import engine.scene.texels;
import scene_types;

/// A point, and one number to vary there.
struct Probe
{
    float3 p;
    /// A word of the parameter buffer. Its first quad is not used, so 0 to 2 stand for the point's own coordinates.
    uint variable;
    /// What is added to that number. A tensor's word stands for a step along a random direction among its entries.
    float shift;
}

struct Derivatives
{
    /// By the point, in reverse mode.
    float3 gradient;
    float distance;
    /// By the probe's variable.
    float forward;
    float reverse;
    float2 padding;
}

struct RayProbe
{
    float3 origin;
    /// How far to march.
    float far;
    float3 direction;
    float tolerance;
}

/// What a shape says of itself, beside what a march finds.
struct Claims
{
    float3 low;
    uint hasBounds;
    float3 high;
    uint hasHit;
    float hit;
    float marched;
    float2 padding;
}

StructuredBuffer<float> words;
StructuredBuffer<Probe> probes;
StructuredBuffer<RayProbe> rays;
RWStructuredBuffer<float> distanceResults;
RWStructuredBuffer<Derivatives> derivativeResults;
RWStructuredBuffer<Claims> claimResults;

// Each thread has these to itself.
static uint variable = 0;
static float shift = 0;
static float byVariable = 0;

[ForwardDerivative(probedWordForward)]
[BackwardDerivative(probedWordBackward)]
float probedWord(uint word)
{
    return words[word] + (word == variable ? shift : 0);
}

DifferentialPair<float> probedWordForward(uint word)
{
    return diffPair(probedWord(word), word == variable ? 1.0 : 0.0);
}

void probedWordBackward(uint word, float incoming)
{
    byVariable += word == variable ? incoming : 0;
}

export float tensorTangent(Tensor tensor, uint index)
{
    return hash(index) / 2147483648.0 - 1;
}

export float tensorEntry(Tensor tensor, uint index)
{
    return storedEntry(tensor, index) + (tensor.isTracked() ? shift * tensorTangent(tensor, index) : 0);
}

export void addToTensorGradient(Tensor tensor, uint index, float gradient, bool isShared)
{
    byVariable += gradient * tensorTangent(tensor, index);
}

/// A record in which only the probe's variable has a derivative.
struct Probed : IParameters
{
    uint quad;

    [Differentiable]
    float read(uint word)
    {
        return probedWord(4 * quad + word);
    }

    override Tensor tensor(uint word)
    {
        var found = tensors[uint(words[4 * quad + word])];
        found.derivatives = uint2(4 * quad + word == variable ? 1 : 0);
        return found;
    }

    Probed record(uint quad)
    {
        return { quad };
    }
}

[Differentiable]
float probedDistance(uint type, uint quad, float3 p)
{
    return shapeDistance(type, Probed(quad), p);
}

float3 axisOf(uint variable)
{
    return select(uint3(0, 1, 2) == variable, float3(1), float3(0));
}

[shader("compute")]
[numthreads(64, 1, 1)]
void distances(uint3 thread: SV_DispatchThreadID, uniform uint count, uniform uint type, uniform uint quad)
{
    if (thread.x >= count)
        return;
    let probe = probes[thread.x];
    variable = probe.variable;
    shift = probe.shift;
    distanceResults[thread.x] = probedDistance(type, quad, probe.p + shift * axisOf(variable));
    reportCutLoops();
}

[shader("compute")]
[numthreads(64, 1, 1)]
void derivatives(uint3 thread: SV_DispatchThreadID, uniform uint count, uniform uint type, uniform uint quad)
{
    if (thread.x >= count)
        return;
    let probe = probes[thread.x];
    variable = probe.variable;
    let forward = fwd_diff(probedDistance)(type, quad, diffPair(probe.p, axisOf(variable)));
    var point = diffPair(probe.p);
    bwd_diff(probedDistance)(type, quad, point, 1.0);
    let reverse = variable < 3 ? point.d[variable] : byVariable;
    derivativeResults[thread.x] = { point.d, forward.p, forward.d, reverse, float2(0) };
    reportCutLoops();
}

struct ClaimsQuery : IShapeQuery<Claims>
{
    RayProbe probe;

    Claims ask<T : ISDF>(T shape)
    {
        Claims claims = {};
        if (let bounds = shape.bounds())
            claims = { bounds.low, 1, bounds.high, 0, 0, 0, float2(0) };
        let ray = DRay(probe.origin, probe.direction);
        if (let t = shape.intersect(ray))
        {
            claims.hasHit = 1;
            claims.hit = t;
            claims.marched =
                march(shape, ray, Span(0, probe.far), MarchSettings(probe.tolerance, 0, 1, probe.far / 8)).t;
        }
        return claims;
    }
}

[shader("compute")]
[numthreads(64, 1, 1)]
void claims(uint3 thread: SV_DispatchThreadID, uniform uint count, uniform uint type, uniform uint quad)
{
    if (thread.x < count)
        claimResults[thread.x] = withShape<Claims>(type, Probed(quad), ClaimsQuery(rays[thread.x]));
    reportCutLoops();
}
