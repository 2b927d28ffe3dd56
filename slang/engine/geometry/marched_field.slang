import isograd;
import engine.geometry.geometry;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import scene_features;
import scene_types;

struct Intersect : IShapeQuery<MarchResult>
{
    DRay ray;
    Span span;
    MarchSettings settings;
    /// A march is not begun, and gives `kPaused`.
    bool postponesMarch;

    MarchResult ask<T : ISDF>(T shape)
    {
        let closedForm = shape.intersect(ray);
        if (closedForm.hasValue && !kAlwaysMarch)
            return { closedForm.value, 0 };
        if (span.near > span.far * 1.000001)
            return { kInfinity, 0 };
        if (postponesMarch)
            return { kPaused, 0 };
        return march(shape, ray, span, settings);
    }
}

/// An object whose shape is a distance field. That one field is its face and its clearance.
struct MarchedField : IGeometry
{
    int object;

    MarchSettings settings(float spread = 0)
    {
        return { objects[object].tolerance, spread, objects[object].stepScale, objects[object].size,
                 objects[object].usualSlope };
    }

    Span span(DRay ray, float far)
    {
        return shapeBounds(object).clip(ray, Span(0, far));
    }

    GeometryHit intersect(DRay ray, float far, float anyHitBefore, float spread, bool postponesMarch)
    {
        let found = askClearance<MarchResult>(Intersect(ray, span(ray, far), settings(spread), postponesMarch));
        return { found.t, found.steps, 0 };
    }

    uint faceAt(float3 p)
    {
        return 0;
    }

    R askFace<R, Q : IShapeQuery<R>>(uint face, Q query)
    {
        return askClearance<R>(query);
    }

    [Differentiable]
    R askMovingFace<R : IDifferentiable, Q : IMovingShapeQuery<R>, S : IParameters>(no_diff S source, uint face,
                                                                                    Q query)
    {
        return withMovingField<R>(objects[object].shapeType, source.record(objects[object].shapeQuad), query);
    }

    [Differentiable]
    float3 shadingNormal(uint face, float3 p, no_diff float3 normal)
    {
        return normal;
    }

    R askClearance<R, Q : IShapeQuery<R>>(Q query)
    {
        return withField<R>(objects[object].shapeType, Fixed.at(objects[object].shapeQuad), query);
    }

    [Differentiable]
    float clearance<S : IParameters>(no_diff S source, float3 p)
    {
        return fieldDistance(objects[object].shapeType, source.record(objects[object].shapeQuad), p);
    }

    bool isTwoSided()
    {
        return false;
    }

    bool isPiercedBy(DRay ray, float far)
    {
        return false;
    }

    bool isClosed()
    {
        return true;
    }

    float widthOf(uint face)
    {
        return kInfinity;
    }
}
