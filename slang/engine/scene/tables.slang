// What the host works out from the parameters so that rays can be traced fast. host/program/tables.h mirrors these
// structs. None of it has derivatives.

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
    float3 position;
    /// 1 / scale for an object that is neither rotated nor stretched; otherwise 0, and the rows below apply.
    float invScale;
    /// A case of the generated switches, and where its record starts in the parameter buffer, in float4s ("quads").
    uint shapeType;
    uint shapeQuad;
    /// The march's, in object space.
    float tolerance;
    float stepScale;
    /// The shape's bounds, in object space.
    float3 low;
    float leastScale;
    float3 high;
    /// Its index among the emitters, or -1.
    int emitter;
    float3 rowX;
    uint placementQuad;
    float3 rowY;
    /// Half of the shape's longest side, or the typical size if it has no end.
    float size;
    float3 rowZ;
    uint flags;
    uint materialType;
    uint materialQuad;
    uint emissionType;
    /// 0 if it emits no light.
    uint emissionQuad;
    /// The slope of the field on most of the surface. Its rounding goes with that, and not with the steepest.
    float usualSlope;
    /// The higher owns an overlap. No two are equal.
    int rank;
    /// The first node and the end of a hierarchy that holds all solids that it may touch, if either has a medium.
    uint2 neighbours;

    bool has(uint flag)
    {
        return (flags & flag) != 0;
    }
}

/// A box of the bounding volume hierarchy. The nodes are in depth-first order, so a ray that enters one goes on to
/// the next, and needs no stack. There is a copy for each octant of directions, with the nearer child first.
struct Node
{
    /// The corner that rays of this octant pass first.
    float3 front;
    /// Where a ray that misses the box goes on.
    uint skip;
    float3 back;
    /// `kNoObject` unless it is a leaf.
    int object;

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
        let k = objects[object].invScale;
        var space = ObjectSpace(objects[object].position, float3x3(k, 0, 0, 0, k, 0, 0, 0, k));
        if (k == 0)
            space.objectFromWorld = float3x3(objects[object].rowX, objects[object].rowY, objects[object].rowZ);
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
    return { objects[object].low, objects[object].high };
}
