// What the integrators ask of an object's surface, in its own space. A marched field is one kind and a triangle mesh
// the other; object_geometry.slang picks between them. Both answer most questions by lending a field to a query.

import isograd;
import engine.scene.loading;

struct GeometryHit
{
    /// `kInfinity` for a miss.
    float t;
    int steps;
    /// Which of a mesh's triangles it is. A field is all one face.
    uint face;
}

interface IGeometry
{
    /// The first hit before `far`, or any before `anyHitBefore`. `spread` is as in `MarchSettings`. With
    /// `postponesMarch`, `t` is `kPaused` if only a march can tell.
    GeometryHit intersect(DRay ray, float far, float anyHitBefore, float spread, bool postponesMarch);

    /// The face at a point of the surface.
    uint faceAt(float3 p);

    /// Asks a field whose zero is this face, and which has its coordinates.
    R askFace<R, Q : IShapeQuery<R>>(uint face, Q query);

    /// The same as parameters move it.
    [Differentiable]
    R askMovingFace<R : IDifferentiable, Q : IMovingShapeQuery<R>, S : IParameters>(no_diff S source, uint face,
                                                                                    Q query);

    /// The unit normal to shade with, where the face's own is `normal`. It has the derivative by `p` that the face's
    /// field does not show.
    [Differentiable]
    float3 shadingNormal(uint face, float3 p, no_diff float3 normal);

    /// Asks the field that tells how near a point is to any face, for soft shadows and silhouettes.
    R askClearance<R, Q : IShapeQuery<R>>(Q query);

    /// That field's value.
    [Differentiable]
    float clearance<S : IParameters>(no_diff S source, float3 p);

    /// Whether the clearance is positive behind the surface too.
    bool isTwoSided();

    /// Whether a ray passes through the surface before `far` although the clearance keeps its sign.
    bool isPiercedBy(DRay ray, float far);

    /// Whether a ray from outside meets only the surface's front.
    bool isClosed();

    /// The least width of a face, or `kInfinity` if it has no edges of its own.
    float widthOf(uint face);
}
