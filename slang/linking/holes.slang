// A template is a kernel that was compiled for no scene. Where a scene's types belong, it calls the functions below,
// and host/linking fills these holes with copies of functions that were compiled for one struct each. Those have holes
// in turn, for their operands and their numbers. No body here is ever run.
//
// `whose` is a constant that tells the linker what is asked. For a list of the scene's types, or for a field of parts,
// it writes a switch, and `at` has the case and the record's quad. Slang decides for each module how to pass arrays
// and structs, so only vectors and matrices pass between modules.

import engine.gradients.tracked;

// host/codegen/templates.h mirrors these.
static const uint kShapes = 0;
/// The shapes that are not [MadeOfTriangles].
static const uint kFields = 1;
static const uint kParts = 2;
static const uint kMaterials = 3;
static const uint kEmissions = 4;
static const uint kLights = 5;
static const uint kEnvironment = 6;
static const uint kCamera = 7;
/// The value for which the calling function is being copied.
static const uint kSelf = 8;
/// Plus the index of one of its fields.
static const uint kOperands = 9;

/// One of that value's numbers, not counting those of its operands.
[noinline] float linked_word(uint word) { return word; }
/// How many words from the value's start that number lies, and an operand.
[noinline] uint linked_wordOffset(uint word) { return word; }
[noinline] uint linked_operandOffset(uint whose) { return whose; }
/// Which of the library's materials it is.
[noinline] uint linked_material(uint whose) { return whose; }

[noinline] float linked_distance(uint whose, uint2 at, float3 p) { return p.x; }
[noinline] float3 linked_gradient(uint whose, uint2 at, float3 p) { return p; }
[noinline] int linked_exactness(uint whose, uint2 at) { return at.x; }
/// The corners, and in the first w whether there are any. The next two have such a flag too.
[noinline] float2x4 linked_bounds(uint whose, uint2 at) { return float(at.x); }
[noinline] float2 linked_intersect(uint whose, uint2 at, float3 origin, float3 direction) { return origin.xy; }
[noinline] float2x4 linked_sightline(uint whose, uint2 at, float2 screen) { return screen.x; }
[noinline] float4 linked_coordinates(uint whose, uint2 at, float3 p) { return p.xyzz; }
[noinline] float2 linked_uvChange(uint whose, uint2 at, float3 p, float3 dp) { return dp.xy; }

/// `point` has the position, the normal and the coordinates, and after those whether they exist.
[noinline] float3 linked_evaluate(uint whose, uint2 at, float3x3 point, float4x3 footprint) { return point[0]; }

[noinline] float2x4 linked_sampleLight(uint whose, uint2 at, float3 receiver, float2 u) { return u.x; }
[noinline] float4 linked_along(uint whose, uint2 at, float3 direction) { return direction.xyzz; }

[noinline] float3 linked_radiance(uint whose, uint2 at, float3 direction) { return direction; }
[noinline] bool linked_isSampled(uint whose, uint2 at) { return at.x != 0; }
[noinline] float3 linked_sampleSky(uint whose, uint2 at, float2 u) { return u.xyy; }
[noinline] float linked_pdf(uint whose, uint2 at, float3 direction) { return direction.x; }
[noinline] float3 linked_blurred(uint whose, uint2 at, float3 direction, float angle) { return direction; }

[noinline] float2x3 linked_ray(uint whose, uint2 at, float2 film, float2 lens) { return film.x; }
[noinline] float2x3 linked_rayChange(uint whose, uint2 at, float2 film, float2 change, float2 lens) { return change.x; }

// These take the derivative of a loss by what a hole gave, and return that by its first argument. They add those by the
// value's numbers to the rows that `place` names, as `IParameters.place` does. So they must seem to have an effect.

float affect(float x)
{
    return gradientRows[0] += x;
}

[noinline]
float3 linked_distanceBackward(uint whose, uint2 at, uint3 place, float3 p, float incoming)
{
    return affect(place.x);
}

[noinline]
float3 linked_uvBackward(uint whose, uint2 at, uint3 place, float3 p, float2 incoming)
{
    return affect(place.x);
}

[noinline]
float3x3 linked_evaluateBackward(uint whose, uint2 at, uint3 place, float3x3 point, float4x3 footprint, float3 incoming)
{
    return affect(place.x);
}

[noinline]
float3 linked_sampleLightBackward(uint whose, uint2 at, uint3 place, float3 p, float2 u, float2x4 incoming)
{
    return affect(place.x);
}

[noinline]
float3 linked_alongBackward(uint whose, uint2 at, uint3 place, float3 p, float4 incoming)
{
    return affect(place.x);
}

[noinline]
float3 linked_radianceBackward(uint whose, uint2 at, uint3 place, float3 p, float3 incoming)
{
    return affect(place.x);
}

[noinline]
float2 linked_rayBackward(uint whose, uint2 at, uint3 place, float2 film, float2 lens, float2x3 incoming)
{
    return affect(place.x);
}
