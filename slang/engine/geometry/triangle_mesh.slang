import isograd;
import engine.geometry.geometry;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import scene_types;

/// The plane of one triangle.
struct FacePlane : ISDF
{
    no_diff TriangleTree tree;
    uint face;

    [Differentiable]
    float dist(float3 p)
    {
        let corners = no_diff tree.faceAt(face);
        return dot(p - corners.a, corners.normal);
    }

    [ForceInline]
    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }

    [Differentiable]
    override Coordinates coordinates(float3 p)
    {
        let attributes = no_diff tree.attributesOf(face);
        return { attributes.coordinatesAt(p), no_diff tree.hasCoordinates(), 0 };
    }
}

/// The distance to the nearest triangle, from either side. Sheets have one too.
struct MeshClearance : ISDF
{
    no_diff TriangleTree tree;

    [Differentiable]
    float dist(float3 p)
    {
        let nearest = no_diff tree.nearest<false>(detach(p));
        return nearest.distance + dot(nearest.gradient, p - detach(p));
    }

    [ForceInline]
    override Exactness exactness()
    {
        return Exactness.Outside;
    }
}

/// An object whose shape is [MadeOfTriangles].
struct TriangleMesh : IGeometry
{
    TriangleTree tree;
    bool isSmooth;

    /// Light that enters an object must leave it again, so one with a medium shows its solid.
    static TriangleMesh of(int object)
    {
        let mesh = meshSurface(objects[object].shapeType, Fixed.at(objects[object].shapeQuad));
        return { objects[object].has(kHasMedium) ? mesh.triangles.solid : mesh.triangles.surface, mesh.isSmooth };
    }

    GeometryHit intersect(DRay ray, float far, float anyHitBefore, float spread, bool postponesMarch)
    {
        let hit = tree.intersect(ray, far, anyHitBefore);
        return { hit.t, hit.steps, hit.face };
    }

    uint faceAt(float3 p)
    {
        return tree.nearest<false>(p).face;
    }

    R askFace<R, Q : IShapeQuery<R>>(uint face, Q query)
    {
        return query.ask(FacePlane(tree, face));
    }

    [Differentiable]
    R askMovingFace<R : IDifferentiable, Q : IMovingShapeQuery<R>, S : IParameters>(no_diff S source, uint face,
                                                                                    Q query)
    {
        FacePlane plane;
        plane.tree = tree;
        plane.face = face;
        return query.ask(plane);
    }

    [Differentiable]
    float3 shadingNormal(uint face, float3 p, no_diff float3 normal)
    {
        if (!isSmooth)
            return normal;
        let attributes = no_diff tree.attributesOf(face);
        let smooth = attributes.normalAt(p);
        // A file's normals may be those of a face that has since been turned over.
        let agreement = dot(detach(smooth), normal);
        return agreement > 0 ? smooth : agreement < 0 ? -smooth : normal;
    }

    R askClearance<R, Q : IShapeQuery<R>>(Q query)
    {
        return query.ask(MeshClearance(tree));
    }

    [Differentiable]
    float clearance<S : IParameters>(no_diff S source, float3 p)
    {
        MeshClearance field;
        field.tree = tree;
        return field.dist(p);
    }

    bool isTwoSided()
    {
        return true;
    }

    bool isPiercedBy(DRay ray, float far)
    {
        return tree.intersect(ray, far, far).t < kInfinity;
    }

    bool isClosed()
    {
        return tree.isClosed();
    }

    float widthOf(uint face)
    {
        let corners = tree.faceAt(face);
        let edges = float3x3(corners.b - corners.a, corners.c - corners.b, corners.a - corners.c);
        let longest = largest(float3(length(edges[0]), length(edges[1]), length(edges[2])));
        return length(cross(edges[0], edges[1])) / longest;
    }
}
