// What functions.slang.in is written against. Names end in an underscore, so that they meet none of a user's.

__exported import isograd;
__exported import engine.scene.loading;
__exported import engine.scene.nested;
// A shape that reads images then compiles, and is found to need buffers.
import engine.scene.texels;
import scene_features;

static const bool kNeedsGradient_ = kNormalMethod == NormalMethod.Autodiff;
static const bool kNeedsDistanceChange_ = kNormalMethod == NormalMethod.Forward;
static const bool kNeedsUvChange_ = kFiltering == Filtering.Autodiff;

/// A record that was passed by value. It has no parts.
struct Blocks_<let kCount : int> : IParameters
{
    float4x4 blocks[kCount];

    [Differentiable]
    [ForceInline]
    float read(uint word)
    {
        return no_diff blocks[word / 16][word / 4 % 4][word % 4];
    }

    This record(uint quad)
    {
        return this;
    }
}

float3 gradient_<T : ISDF>(T shape, float3 p)
{
    return reverseGradient(shape, p);
}

float distanceChange_<T : ISDF>(T shape, float3 p, float3 dp)
{
    return fwd_diff(distanceAt<T>)(shape, diffPair(p, dp)).d;
}

float2 uvChange_<T : ISDF>(T shape, float3 p, float3 dp)
{
    return fwd_diff(coordinatesAt<T>)(shape, diffPair(p, dp)).d;
}
