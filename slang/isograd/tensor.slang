// Arrays of any size, which stay in the host's memory on the device. A field of type `Tensor` takes a .npy file, or a
// shape and a fill. Reads are differentiable by the entries: see docs/tensors.md.

// The library has no bindings, so a program that uses tensors links the first of these in, and for derivatives by
// their entries the other two.
extern float tensorEntry(Tensor tensor, uint index);

extern float tensorTangent(Tensor tensor, uint index)
{
    return 0;
}

/// `isShared` says that neighbouring threads are likely to add to the same entry.
extern void addToTensorGradient(Tensor tensor, uint index, float gradient, bool isShared)
{
}

/// Floats along up to four axes, of which the last varies fastest. No read leaves it: indices are clamped.
struct Tensor
{
    /// Where the host keeps the entries, and their derivatives. The second is 0 if they have none.
    uint2 address;
    uint2 derivatives;
    /// Axes that it lacks have the length 1.
    uint4 shape;

    uint count()
    {
        return shape.x * shape.y * shape.z * shape.w;
    }

    bool isTracked()
    {
        return any(derivatives != 0);
    }

    Tensor untracked()
    {
        return { address, uint2(0), shape };
    }

    /// An entry, counted through all axes.
    [Differentiable]
    float at(int index)
    {
        return trackedEntry(this, min(uint(max(index, 0)), count() - 1));
    }

    [Differentiable]
    float at(int i, int j, int k = 0, int l = 0)
    {
        let place = min(uint4(max(int4(i, j, k, l), 0)), shape - 1);
        return trackedEntry(this, ((place.x * shape.y + place.y) * shape.z + place.z) * shape.w + place.w);
    }

    /// Interpolates along the first axis. `u` runs from 0 to 1, with the entries at the centres of equal cells, and
    /// `channel` counts through the other axes.
    [Differentiable]
    float linear(float u, int channel = 0)
    {
        let line = Tensor(address, derivatives, uint4(shape.x, 1, 1, shape.y * shape.z * shape.w));
        return splineOf<2>(line, float3(u, 0, 0), channel);
    }

    /// The same along the first two axes.
    [Differentiable]
    float linear(float2 u, int channel = 0)
    {
        return splineOf<2>(Tensor(address, derivatives, uint4(shape.xy, 1, shape.z * shape.w)), float3(u, 0), channel);
    }

    /// The same along the first three.
    [Differentiable]
    float linear(float3 u, int channel = 0)
    {
        return splineOf<2>(this, u, channel);
    }

    /// The same with a continuous gradient, by quadratic B-splines. It passes near the entries and not through them.
    [Differentiable]
    float smooth(float3 u, int channel = 0)
    {
        return splineOf<3>(this, u, channel);
    }
}

[ForwardDerivative(trackedEntryForward)]
[BackwardDerivative(trackedEntryBackward)]
float trackedEntry(Tensor tensor, uint index)
{
    return tensorEntry(tensor, index);
}

DifferentialPair<float> trackedEntryForward(Tensor tensor, uint index)
{
    return diffPair(tensorEntry(tensor, index), tensor.isTracked() ? tensorTangent(tensor, index) : 0);
}

void trackedEntryBackward(Tensor tensor, uint index, float incoming)
{
    if (tensor.isTracked())
        addToTensorGradient(tensor, index, incoming, true);
}

/// The `N` entries along each axis that a B-spline weighs at a point. Beyond an end, the last entry repeats.
struct SplineTaps<let N : int>
{
    /// What each adds to the index.
    uint3 offsets[N];
    float3 weights[N];
    /// Of the weights, by `u`.
    float3 slopes[N];

    static SplineTaps<N> at(Tensor tensor, float3 u, int channel)
    {
        let cells = float3(tensor.shape.xyz);
        let place = saturate(u) * cells - 0.5 * (N - 1);
        let t = frac(place);
        let perU = select(u == saturate(u), cells, float3(0));
        let strides = uint3(tensor.shape.y * tensor.shape.z, tensor.shape.z, 1) * tensor.shape.w;
        let first = uint3(0, 0, min(uint(max(channel, 0)), tensor.shape.w - 1));
        SplineTaps<N> taps;
        [ForceUnroll]
        for (int i = 0; i < N; ++i)
        {
            taps.offsets[i] = first + strides * min(uint3(max(int3(floor(place)) + i, 0)), tensor.shape.xyz - 1);
            let edge = i == 0 ? 1 - t : t;
            let way = i == 0 ? -1.0 : 1.0;
            taps.weights[i] = N == 2 ? edge : i == 1 ? 0.5 + t * (1 - t) : 0.5 * edge * edge;
            taps.slopes[i] = perU * (N == 2 ? float3(way) : i == 1 ? 1 - 2 * t : way * edge);
        }
        return taps;
    }

    /// The spline of the entries or of their tangents in w, and its gradient.
    float4 sum(Tensor tensor, bool ofTangents)
    {
        var total = float4(0);
        [ForceUnroll]
        for (int i = 0; i < N; ++i)
        {
            var plane = float3(0);
            [ForceUnroll]
            for (int j = 0; j < N; ++j)
            {
                var row = float2(0);
                [ForceUnroll]
                for (int k = 0; k < N; ++k)
                {
                    let index = offsets[i].x + offsets[j].y + offsets[k].z;
                    let entry = ofTangents ? tensorTangent(tensor, index) : tensorEntry(tensor, index);
                    row += entry * float2(slopes[k].z, weights[k].z);
                }
                plane += float3(row.y * slopes[j].y, row * weights[j].y);
            }
            total += float4(plane.z * slopes[i].x, plane * weights[i].x);
        }
        return total;
    }

    void scatter(Tensor tensor, float incoming)
    {
        [loop]
        for (int tap = 0; tap < N * N * N; ++tap)
        {
            let at = int3(tap / (N * N), tap / N, tap) % N;
            addToTensorGradient(tensor, offsets[at.x].x + offsets[at.y].y + offsets[at.z].z,
                                incoming * weights[at.x].x * weights[at.y].y * weights[at.z].z, false);
        }
    }
}

/// Its derivatives are written out, so that autodiff has no reads to keep track of.
[ForwardDerivative(splineOfForward)]
[BackwardDerivative(splineOfBackward)]
float splineOf<let N : int>(Tensor tensor, float3 u, int channel)
{
    return SplineTaps<N>.at(tensor, u, channel).sum(tensor, false).w;
}

DifferentialPair<float> splineOfForward<let N : int>(Tensor tensor, DifferentialPair<float3> u, int channel)
{
    let taps = SplineTaps<N>.at(tensor, u.p, channel);
    let total = taps.sum(tensor, false);
    var change = dot(total.xyz, u.d);
    if (tensor.isTracked())
        change += taps.sum(tensor, true).w;
    return diffPair(total.w, change);
}

void splineOfBackward<let N : int>(Tensor tensor, inout DifferentialPair<float3> u, int channel, float incoming)
{
    let taps = SplineTaps<N>.at(tensor, u.p, channel);
    u = diffPair(u.p, incoming * taps.sum(tensor, false).xyz);
    if (tensor.isTracked() && incoming != 0)
        taps.scatter(tensor, incoming);
}

/// A layer of a network, as PyTorch's `Linear`: `weights` has the shape [M, N], and `biases` [M].
[ForwardDerivative(denseForward)]
[BackwardDerivative(denseBackward)]
float[M] dense<let M : int, let N : int>(Tensor weights, Tensor biases, float[N] x)
{
    float y[M];
    [loop]
    for (int i = 0; i < M; ++i)
    {
        var sum = tensorEntry(biases, min(i, biases.count() - 1));
        [ForceUnroll]
        for (int j = 0; j < N; ++j)
            sum += tensorEntry(weights, min(i * N + j, weights.count() - 1)) * x[j];
        y[i] = sum;
    }
    return y;
}

DifferentialPair<float[M]> denseForward<let M : int, let N : int>(Tensor weights, Tensor biases,
                                                                 DifferentialPair<float[N]> x)
{
    float change[M];
    [loop]
    for (int i = 0; i < M; ++i)
    {
        var sum = trackedEntryForward(biases, min(i, biases.count() - 1)).d;
        [loop]
        for (int j = 0; j < N; ++j)
        {
            let weight = trackedEntryForward(weights, min(i * N + j, weights.count() - 1));
            sum += weight.p * x.d[j] + weight.d * x.p[j];
        }
        change[i] = sum;
    }
    return diffPair(dense<M, N>(weights, biases, x.p), change);
}

void denseBackward<let M : int, let N : int>(Tensor weights, Tensor biases, inout DifferentialPair<float[N]> x,
                                             float[M] incoming)
{
    float byInput[N] = {};
    [loop]
    for (int i = 0; i < M; ++i)
    {
        trackedEntryBackward(biases, min(i, biases.count() - 1), incoming[i]);
        [loop]
        for (int j = 0; j < N; ++j)
        {
            let index = min(i * N + j, weights.count() - 1);
            byInput[j] += tensorEntry(weights, index) * incoming[i];
            trackedEntryBackward(weights, index, x.p[j] * incoming[i]);
        }
    }
    x = diffPair(x.p, byInput);
}

#define ANCHORS_OF_tensor
#include "isograd/anchors.slangh"
