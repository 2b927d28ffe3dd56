// What the Slang that host/glsl makes of a shader is written against.

import isograd;

/// Marks a shape that comes from GLSL. It says whether it has materials' numbers, and whether its field differs from
/// pixel to pixel.
[__AttributeUsage(_AttributeTargets.Struct)]
struct FromShaderAttribute
{
    int hasNumbers;
    int readsPixel;
}

/// Where a field's value stands in the shader's code, in bytes.
[__AttributeUsage(_AttributeTargets.Var)]
struct WrittenAtAttribute
{
    int offset;
    int length;
}

/// Shaders with a blend of no width or a line of no length need x / 0 to be huge, and 0 / 0 to do no harm. GLSL leaves
/// both open, and lavapipe drops a division by a constant zero.
/// Slang's own derivative squares the divisor, which overflows in a fractal.
[ForwardDerivative(glslDivideForward)]
float glslDivide(float a, float b)
{
    return select(b == 0, a * float.maxValue, a / b);
}

DifferentialPair<float> glslDivideForward(DifferentialPair<float> a, DifferentialPair<float> b)
{
    let quotient = glslDivide(a.p, b.p);
    let change = a.d - (b.d == 0 ? 0 : quotient * b.d);
    return diffPair(quotient, b.p == 0 ? 0 : change / b.p);
}

[ForwardDerivative(glslDivideForward)]
vector<float, N> glslDivide<let N : int>(vector<float, N> a, vector<float, N> b)
{
    return select(b == 0, a * float.maxValue, a / b);
}

typealias VectorPair<let N : int> = DifferentialPair<vector<float, N>>;

VectorPair<N> glslDivideForward<let N : int>(VectorPair<N> a, VectorPair<N> b)
{
    let quotient = glslDivide(a.p, b.p);
    let change = a.d - select(b.d == 0, b.d, quotient * b.d);
    return diffPair(quotient, select(b.p == 0, b.p, change / b.p));
}

/// Slang's own derivative adds up its value in another order. A hash turns that rounding into another shape.
[ForwardDerivative(glslDotForward)]
float glslDot<let N : int>(vector<float, N> a, vector<float, N> b)
{
    return dot(a, b);
}

DifferentialPair<float> glslDotForward<let N : int>(VectorPair<N> a, VectorPair<N> b)
{
    return diffPair(dot(a.p, b.p), dot(a.d, b.p) + dot(a.p, b.d));
}

// Shaders count on `min` and `max` to drop a NaN, so its derivative must go too.

DifferentialPair<float> chosen(float value, DifferentialPair<float> a, DifferentialPair<float> b)
{
    return diffPair(value, select(a.p == b.p, 0.5 * (a.d + b.d), select(value == a.p, a.d, b.d)));
}

VectorPair<N> chosen<let N : int>(vector<float, N> value, VectorPair<N> a, VectorPair<N> b)
{
    return diffPair(value, select(a.p == b.p, 0.5 * (a.d + b.d), select(value == a.p, a.d, b.d)));
}

[ForwardDerivative(glslMinForward)]
float glslMin(float a, float b)
{
    return min(a, b);
}

DifferentialPair<float> glslMinForward(DifferentialPair<float> a, DifferentialPair<float> b)
{
    return chosen(min(a.p, b.p), a, b);
}

[ForwardDerivative(glslMinForward)]
vector<float, N> glslMin<let N : int>(vector<float, N> a, vector<float, N> b)
{
    return min(a, b);
}

VectorPair<N> glslMinForward<let N : int>(VectorPair<N> a, VectorPair<N> b)
{
    return chosen(min(a.p, b.p), a, b);
}

[ForwardDerivative(glslMaxForward)]
float glslMax(float a, float b)
{
    return max(a, b);
}

DifferentialPair<float> glslMaxForward(DifferentialPair<float> a, DifferentialPair<float> b)
{
    return chosen(max(a.p, b.p), a, b);
}

[ForwardDerivative(glslMaxForward)]
vector<float, N> glslMax<let N : int>(vector<float, N> a, vector<float, N> b)
{
    return max(a, b);
}

VectorPair<N> glslMaxForward<let N : int>(VectorPair<N> a, VectorPair<N> b)
{
    return chosen(max(a.p, b.p), a, b);
}

/// Where derivatives are taken: just beside `p`, off its planes of symmetry. At an exact tie, `abs`, `min` and
/// `?:` each take another side, and then even a smooth field has a wrong gradient.
float3 besideTies(float3 p)
{
    // The step must outlast sums with a shader's constants, which are seldom above 100.
    return p + float3(0.23, 0.59, 0.97) * (1e-6 * largest(abs(p)) + 1e-5);
}

/// True in the kernel that gives users a field's own values, and not the solid that is drawn.
extern bool isAskedForDistances()
{
    return false;
}

[Differentiable]
float thickened(float field, no_diff float amount)
{
    return no_diff isAskedForDistances() ? field : field - amount;
}

// With the driver's own values, which are coarser than the library's, so that a field is the same as in its shader.

[ForwardDerivative(glslAsinForward)]
float glslAsin(float x)
{
    return asin<float>(x);
}

DifferentialPair<float> glslAsinForward(DifferentialPair<float> x)
{
    return diffPair(glslAsin(x.p), abs(x.p) < 1 ? x.d * rsqrt((1 - x.p) * (1 + x.p)) : 0);
}

[ForwardDifferentiable]
vector<float, N> glslAsin<let N : int>(vector<float, N> x)
{
    [ForceUnroll]
    for (int i = 0; i < N; ++i)
        x[i] = glslAsin(x[i]);
    return x;
}

[ForwardDerivative(glslAcosForward)]
float glslAcos(float x)
{
    return acos<float>(x);
}

DifferentialPair<float> glslAcosForward(DifferentialPair<float> x)
{
    return diffPair(glslAcos(x.p), abs(x.p) < 1 ? -x.d * rsqrt((1 - x.p) * (1 + x.p)) : 0);
}

[ForwardDifferentiable]
vector<float, N> glslAcos<let N : int>(vector<float, N> x)
{
    [ForceUnroll]
    for (int i = 0; i < N; ++i)
        x[i] = glslAcos(x[i]);
    return x;
}

// Copies with one part replaced.

[ForwardDifferentiable]
T[N] glslWith<T : IDifferentiable, let N : int>(T[N] whole, int index, T part)
{
    whole[index] = part;
    return whole;
}

T[N] glslWith<T, let N : int>(T[N] whole, int index, T part)
{
    whole[index] = part;
    return whole;
}

[ForwardDifferentiable]
vector<float, N> glslWith<let N : int>(vector<float, N> whole, int index, float part)
{
    whole[index] = part;
    return whole;
}

vector<int, N> glslWith<let N : int>(vector<int, N> whole, int index, int part)
{
    whole[index] = part;
    return whole;
}

[ForwardDifferentiable]
matrix<float, R, C> glslWith<let R : int, let C : int>(matrix<float, R, C> whole, int index, vector<float, C> part)
{
    whole[index] = part;
    return whole;
}

/// It has the divisor's sign. GLSL leaves a divisor of 0 open; shaders write that for an axis that does not repeat.
[ForwardDifferentiable]
float glslMod(float a, float b)
{
    return a - b * select(b == 0, detach(b), floor(detach(a) / detach(b)));
}

[ForwardDifferentiable]
vector<float, N> glslMod<let N : int>(vector<float, N> a, vector<float, N> b)
{
    return a - b * select(b == 0, detach(b), floor(detach(a) / detach(b)));
}

[ForwardDifferentiable]
float glslNormalize(float x)
{
    return sign(x);
}

[ForwardDifferentiable]
vector<float, N> glslNormalize<let N : int>(vector<float, N> v)
{
    return normalize(v);
}

[ForwardDifferentiable]
vector<float, N> glslRefract<let N : int>(vector<float, N> incident, vector<float, N> normal, float eta)
{
    let cosine = dot(normal, incident);
    let squared = 1 - eta * eta * (1 - cosine * cosine);
    return squared < 0 ? vector<float, N>(0) : eta * incident - (eta * cosine + sqrt(squared)) * normal;
}

// A GLSL matrix's columns are rows here.

[ForwardDifferentiable]
matrix<float, C, R> glslOuterProduct<let R : int, let C : int>(vector<float, R> column, vector<float, C> row)
{
    matrix<float, C, R> product = {};
    [ForceUnroll]
    for (int i = 0; i < C; ++i)
        product[i] = column * row[i];
    return product;
}

[ForwardDifferentiable]
float2x2 cofactors(float2x2 m)
{
    return float2x2(m[1].y, -m[1].x, -m[0].y, m[0].x);
}

[ForwardDifferentiable]
float3x3 cofactors(float3x3 m)
{
    return float3x3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

/// At right angles to all three.
[ForwardDifferentiable]
float4 crossOfThree(float4 a, float4 b, float4 c)
{
    return float4(dot(a.yzw, cross(b.yzw, c.yzw)), -dot(a.xzw, cross(b.xzw, c.xzw)), dot(a.xyw, cross(b.xyw, c.xyw)),
                  -dot(a.xyz, cross(b.xyz, c.xyz)));
}

[ForwardDifferentiable]
float4x4 cofactors(float4x4 m)
{
    return float4x4(crossOfThree(m[1], m[2], m[3]), -crossOfThree(m[0], m[2], m[3]), crossOfThree(m[0], m[1], m[3]),
                    -crossOfThree(m[0], m[1], m[2]));
}

[ForwardDifferentiable]
float glslDeterminant(float2x2 m)
{
    return dot(m[0], cofactors(m)[0]);
}

[ForwardDifferentiable]
float glslDeterminant(float3x3 m)
{
    return dot(m[0], cofactors(m)[0]);
}

[ForwardDifferentiable]
float glslDeterminant(float4x4 m)
{
    return dot(m[0], cofactors(m)[0]);
}

[ForwardDifferentiable]
float2x2 glslInverse(float2x2 m)
{
    return transpose(cofactors(m)) * (1 / glslDeterminant(m));
}

[ForwardDifferentiable]
float3x3 glslInverse(float3x3 m)
{
    return transpose(cofactors(m)) * (1 / glslDeterminant(m));
}

[ForwardDifferentiable]
float4x4 glslInverse(float4x4 m)
{
    return transpose(cofactors(m)) * (1 / glslDeterminant(m));
}

/// A sampler. Its texels are rows from the top, of one to four channels.
struct GlslChannel
{
    Tensor texels;
    bool isClamped;
    bool isNearest;
    bool isMipped;
    /// The picture is upright, with v = 0 at its bottom.
    bool isFlipped;
    bool isSrgb;
    bool isVolume;
}

int2 glslSize(GlslChannel channel, int level)
{
    return max(int2(channel.texels.shape.yx) >> level, 1);
}

float4 texelOf(GlslChannel channel, int2 at)
{
    let size = glslSize(channel, 0);
    at = clamp(channel.isClamped ? at : at - size * int2(floor((float2(at) + 0.5) / float2(size))), 0, size - 1);
    let row = channel.isFlipped ? size.y - 1 - at.y : at.y;
    let texels = channel.texels;
    let color = float3(texels.at(row, at.x, 0), texels.at(row, at.x, 1), texels.at(row, at.x, 2));
    let decoded = select(color <= 0.04045, color / 12.92, pow<float, 3>((color + 0.055) / 1.055, 2.4));
    return float4(channel.isSrgb ? decoded : color, texels.shape.z > 3 ? texels.at(row, at.x, 3) : 1);
}

/// A texel of a mip level is the mean of those under it, or of 16 x 16 of them.
float4 texelOf(GlslChannel channel, int2 at, int level)
{
    let side = 1 << level;
    let taps = min(side, 16);
    var sum = float4(0);
    for (int i = 0; i < taps * taps; ++i)
        sum += texelOf(channel, at * side + int2(i % taps, i / taps) * (side / taps));
    return sum / (taps * taps);
}

[ForwardDerivative(glslFetchForward)]
float4 glslFetch(GlslChannel channel, int2 at, int level)
{
    return any(at < 0 || at >= glslSize(channel, level)) ? float4(0) : texelOf(channel, at, clamp(level, 0, 14));
}

DifferentialPair<float4> glslFetchForward(GlslChannel channel, int2 at, int level)
{
    return diffPair(glslFetch(channel, at, level), float4(0));
}

[ForwardDifferentiable]
float4 sampleLevel(GlslChannel channel, float2 uv, int level)
{
    let place = uv * float2(glslSize(channel, 0)) / (1 << level) - 0.5;
    let corner = int2(floor(place));
    let t = channel.isNearest ? step(float2(0.5), frac(place)) : frac(place);
    return lerp(lerp(no_diff texelOf(channel, corner, level), no_diff texelOf(channel, corner + int2(1, 0), level), t.x),
                lerp(no_diff texelOf(channel, corner + int2(0, 1), level), no_diff texelOf(channel, corner + 1, level), t.x), t.y);
}

[ForwardDifferentiable]
float4 glslSample(GlslChannel channel, float2 uv, float level)
{
    let size = glslSize(channel, 0);
    let blur = !channel.isMipped || level <= 0 ? 0 : min(level, float(firstbithigh(max(size.x, size.y))));
    let color = sampleLevel(channel, uv, int(blur));
    return frac(blur) > 0 ? lerp(color, sampleLevel(channel, uv, int(blur) + 1), frac(blur)) : color;
}

/// A volume is a picture of square slices, one below the other, and repeats.
[ForwardDifferentiable]
float4 sampleVolume(GlslChannel channel, float3 uvw)
{
    let size = glslSize(channel, 0);
    let cells = int3(size.x, min(size.x, size.y), max(size.y / size.x, 1));
    let rows = no_diff GlslChannel(channel.texels, true, false, false, false, false, false);
    let place = frac(uvw) * float3(cells) - 0.5;
    var sum = float4(0);
    [MaxIters(8)]
    for (int i = 0; i < 8; ++i)
    {
        let corner = (i >> int3(0, 1, 2)) & 1;
        let at = (int3(floor(place)) + corner + cells) % cells;
        let weights = lerp(1 - frac(place), frac(place), float3(corner));
        sum += weights.x * weights.y * weights.z * no_diff texelOf(rows, int2(at.x, at.z * cells.y + at.y));
    }
    return sum;
}

/// A plain file does not say what a `vec3` looks up. A tall picture is a volume, and any other takes a cube map's place,
/// in latitude and longitude.
[ForwardDifferentiable]
float4 glslSampleSpace(GlslChannel channel, float3 way)
{
    if (channel.isVolume || channel.texels.shape.x > channel.texels.shape.y)
        return sampleVolume(channel, way);
    let sky = no_diff GlslChannel(channel.texels, true, channel.isNearest, false, true, channel.isSrgb, false);
    let angles = float2(atan2(way.x, -way.z) / 2, atan2(way.y, length(way.xz)));
    return sampleLevel(sky, 0.5 + angles / kPi, 0);
}
