// What the host works out from the parameters so that rays can be traced fast. host/program/tables.h mirrors these
// structs. None of it has derivatives.
//
// What rays read most is declared as whole quads, since NVIDIA's driver makes two loads of a `float3` and a word.

import isograd;

/// In place of an object's index.
static const int kNoObject = -1;

struct SceneHeader
{
    uint nodeCount;
    uint environmentQuad;
    /// The emitters are the lights, then the sky, then the area lights.
    uint lightCount;
    uint emitterCount;
    /// The size of a typical object, which sets the reach of the preview's occlusion.
    float typicalSize;
    float fog;
    /// The scene has no light and no sky, so the preview brings its own.
    uint isUnlit;
    /// 3, which the compiler must not know; see engine/dispatch/loop_limit.slang.
    uint canarySteps;
}

// What an object may be, as bits.
/// Its field has "skins": sheets on which it touches zero without changing sign, as on a flush cut.
static const uint kHasSkins = 1;
/// Its material overrides `medium`. Any other object is called opaque.
static const uint kHasMedium = 2;
/// It is opaque, and a medium of higher rank may overlap it; and such a medium reaches out of its box.
static const uint kMayYield = 4;
static const uint kIsPierced = 8;
/// Its material may have a specular lobe, so photons are aimed at it and its derivatives have a rim.
static const uint kIsCaster = 16;
/// It is an area light that sends photons.
static const uint kIsSmallLight = 32;
/// Its shape is [MadeOfTriangles].
static const uint kIsMesh = 64;

struct Object
{
    /// With 1 / scale in w for an object that is neither rotated nor stretched; otherwise 0, and the rows below apply.
    float4 positionQuad;
    /// A case of the generated switches, and where its record starts in the parameter buffer, in float4s ("quads").
    uint shapeType;
    uint shapeQuad;
    /// The march's, in object space.
    float tolerance;
    float stepScale;
    /// The shape's bounds, in object space.
    float4 lowQuad;
    float4 highQuad;
    float4 rows[3];
    uint placementQuad;
    /// Its index among the emitters, or -1.
    int emitter;
    float leastScale;
    uint flags;
    uint materialType;
    uint materialQuad;
    uint emissionType;
    /// 0 if it emits no light.
    uint emissionQuad;
    /// Half of the shape's longest side, or the typical size if it has no end.
    float size;
    /// The slope of the field on most of the surface. Its rounding goes with that, and not with the steepest.
    float usualSlope;
    /// The higher owns an overlap. No two are equal.
    int rank;
    /// The first node of a hierarchy that holds all solids that it may touch, if either has a medium; or `kNoNode`.
    int neighbours;

    bool has(uint flag)
    {
        return (flags & flag) != 0;
    }
}

/// Ends a walk through the hierarchy.
static const int kNoNode = -1;

/// A box of the bounding volume hierarchy. It tells a ray where to go on, so no stack is needed. There is a copy of
/// the hierarchy for each octant of directions, with the nearer child first.
struct Node
{
    int4 quads[2];

    /// The corner that rays of this octant pass first, and the opposite one.
    property float3 front { get { return asfloat(quads[0].xyz); } }
    property float3 back { get { return asfloat(quads[1].xyz); } }
    /// The node that follows a miss, and a leaf.
    property int skip { get { return quads[0].w; } }
    /// The first child; or for a leaf, -2 less its object. So one test of a link's sign finds both leaves and the end.
    property int enter { get { return quads[1].w; } }

    /// Of a link that is negative: `kNoObject` for `kNoNode`.
    static int objectOf(int link)
    {
        return -2 - link;
    }

    Bounds box()
    {
        return { min(front, back), max(front, back) };
    }
}

/// A light, the sky or an area light (an object with an emission), with its column of the alias table that picks one.
struct Emitter
{
    float probability;
    float aliasThreshold;
    uint alias;
    /// `kNoObject` unless it is an area light.
    int object;
    uint lightType;
    uint lightQuad;
    uint2 padding;
    /// An area light's box in the world, or the sphere inside that box if the light is round.
    float3 center;
    uint isSphere;
    /// Unit vectors, with the box's half size along each in w.
    float4 axisX;
    float4 axisY;
    float4 axisZ;
}

StructuredBuffer<SceneHeader> sceneHeader;
StructuredBuffer<Object> objects;
StructuredBuffer<Node> nodes;
StructuredBuffer<Emitter> emitters;

/// An object's own space. Reads only what the object needs, as this runs for every leaf that a ray visits.
struct ObjectSpace
{
    float3 position;
    float3x3 objectFromWorld;

    static ObjectSpace of(int object)
    {
        let position = objects[object].positionQuad;
        let k = position.w;
        var space = ObjectSpace(position.xyz, float3x3(k, 0, 0, 0, k, 0, 0, 0, k));
        if (k == 0)
        {
            let rows = objects[object].rows;
            space.objectFromWorld = float3x3(rows[0].xyz, rows[1].xyz, rows[2].xyz);
        }
        return space;
    }

    float3 direction(float3 v)
    {
        return mul(objectFromWorld, v);
    }

    float3 point(float3 p)
    {
        return direction(p - position);
    }

    /// Carries a field's gradient the other way, into the world.
    float3 worldGradient(float3 gradient)
    {
        return mul(gradient, objectFromWorld);
    }
}

Bounds shapeBounds(int object)
{
    return { objects[object].lowQuad.xyz, objects[object].highQuad.xyz };
}
