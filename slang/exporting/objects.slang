// The objects of an export, whose numbers are constants.

import isograd;

struct BakedPlacement
{
    float3 position;
    /// The rows of the matrix from the world into the object.
    float3 rowX;
    float3 rowY;
    float3 rowZ;
    /// Turns the shape's own field into one that does not overstate distances in the world.
    float fieldScale;

    float3 objectFromWorld(float3 p)
    {
        return float3(dot(rowX, p - position), dot(rowY, p - position), dot(rowZ, p - position));
    }

    float3 worldGradient(float3 gradient)
    {
        return (gradient.x * rowX + gradient.y * rowY + gradient.z * rowZ) * fieldScale;
    }
}

struct NearestObject
{
    float distance;
    int object;

    /// It returns nothing, or Slang would nest the calls for all objects deeper than browsers allow.
    [mutating]
    void consider<T : ISDF>(int candidate, T shape, BakedPlacement placement, float3 p)
    {
        let own = shape.dist(placement.objectFromWorld(p)) * placement.fieldScale;
        if (own < distance)
            this = { own, candidate };
    }
}
