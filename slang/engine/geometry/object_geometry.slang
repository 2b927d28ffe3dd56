__exported import engine.geometry.geometry;
import isograd;
import engine.geometry.marched_field;
import engine.geometry.triangle_mesh;
import engine.scene.loading;
import engine.scene.tables;
import scene_features;

/// An object's geometry, of whichever kind. A scene without meshes has no code for them.
struct Geometry : IGeometry
{
    int object;

    GeometryHit intersect(DRay ray, float far, float anyHitBefore, float spread, bool postponesMarch)
    {
        if (kHasMeshes && objects[object].has(kIsMesh))
            return TriangleMesh.of(object).intersect(ray, far, anyHitBefore, spread, postponesMarch);
        return MarchedField(object).intersect(ray, far, anyHitBefore, spread, postponesMarch);
    }

    uint faceAt(float3 p)
    {
        if (kHasMeshes && objects[object].has(kIsMesh))
            return TriangleMesh.of(object).faceAt(p);
        return MarchedField(object).faceAt(p);
    }

    R askFace<R, Q : IShapeQuery<R>>(uint face, Q query)
    {
        if (kHasMeshes && objects[object].has(kIsMesh))
            return TriangleMesh.of(object).askFace<R>(face, query);
        return MarchedField(object).askFace<R>(face, query);
    }

    [Differentiable]
    R askMovingFace<R : IDifferentiable, Q : IMovingShapeQuery<R>, S : IParameters>(no_diff S source, uint face,
                                                                                    Q query)
    {
        if (kHasMeshes && objects[object].has(kIsMesh))
            return (no_diff TriangleMesh.of(object)).askMovingFace<R>(source, face, query);
        return MarchedField(object).askMovingFace<R>(source, face, query);
    }

    [Differentiable]
    float3 shadingNormal(uint face, float3 p, no_diff float3 normal)
    {
        if (kHasMeshes && objects[object].has(kIsMesh))
            return (no_diff TriangleMesh.of(object)).shadingNormal(face, p, normal);
        return MarchedField(object).shadingNormal(face, p, normal);
    }

    R askClearance<R, Q : IShapeQuery<R>>(Q query)
    {
        if (kHasMeshes && objects[object].has(kIsMesh))
            return TriangleMesh.of(object).askClearance<R>(query);
        return MarchedField(object).askClearance<R>(query);
    }

    [Differentiable]
    float clearance<S : IParameters>(no_diff S source, float3 p)
    {
        if (kHasMeshes && objects[object].has(kIsMesh))
            return (no_diff TriangleMesh.of(object)).clearance(source, p);
        return MarchedField(object).clearance(source, p);
    }

    bool isTwoSided()
    {
        if (kHasMeshes && objects[object].has(kIsMesh))
            return TriangleMesh.of(object).isTwoSided();
        return MarchedField(object).isTwoSided();
    }

    bool isPiercedBy(DRay ray, float far)
    {
        if (kHasMeshes && objects[object].has(kIsMesh))
            return TriangleMesh.of(object).isPiercedBy(ray, far);
        return MarchedField(object).isPiercedBy(ray, far);
    }

    bool isClosed()
    {
        if (kHasMeshes && objects[object].has(kIsMesh))
            return TriangleMesh.of(object).isClosed();
        return MarchedField(object).isClosed();
    }

    float widthOf(uint face)
    {
        if (kHasMeshes && objects[object].has(kIsMesh))
            return TriangleMesh.of(object).widthOf(face);
        return MarchedField(object).widthOf(face);
    }

    /// What makes the clearance positive for a ray that is inside the object, or outside it.
    float sideOf(bool isInside)
    {
        return isInside && !isTwoSided() ? -1 : 1;
    }
}
