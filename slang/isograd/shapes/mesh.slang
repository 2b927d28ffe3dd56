import isograd.attributes;
import isograd.bounds;
import isograd.math;
import isograd.ray;
import isograd.sdf;
import isograd.triangles;

/// True while a renderer takes a gradient to shade with. So smooth normals pass through any operator.
extern bool wantsShadingNormals()
{
    return false;
}

/// Triangles from a file. As an object's shape they are hit as they are. As an operand they are the solid that they
/// enclose.
[MadeOfTriangles]
struct Mesh : ISDF
{
    /// An OBJ, PLY, STL, glTF or GLB file.
    no_diff Triangles file;
    /// Shades with the normals of the vertices: the file's, or else the mean of the faces around each.
    bool smooth = false;

    [Differentiable]
    float dist(float3 p)
    {
        let field = no_diff fieldAt(detach(p));
        return field.w + dot(field.xyz, p - detach(p));
    }

    /// The gradient, and the distance in w.
    float4 fieldAt(float3 p)
    {
        let nearest = file.solid.nearest<true>(p);
        var gradient = nearest.gradient;
        if (wantsShadingNormals() && smooth)
        {
            let normal = file.solid.attributesOf(nearest.face).normalAt(nearest.point);
            gradient = dot(normal, gradient) > 0 ? normal : dot(normal, gradient) < 0 ? -normal : gradient;
        }
        return float4(gradient, nearest.distance);
    }

    [ForceInline]
    override Exactness exactness()
    {
        return Exactness.Everywhere;
    }

    override Optional<Bounds> bounds()
    {
        return file.surface.bounds().merged(file.solid.bounds());
    }

    override Optional<float> intersect(DRay ray)
    {
        return file.solid.intersect(ray).t;
    }

    [Differentiable]
    override Coordinates coordinates(float3 p)
    {
        if (!no_diff file.solid.hasCoordinates())
            return { float2(0), false, 0 };
        let nearest = no_diff file.solid.nearest<false>(detach(p));
        let face = no_diff file.solid.attributesOf(nearest.face);
        return { face.coordinatesAt(nearest.point + (p - detach(p))), true, 0 };
    }

    MeshSurface surface()
    {
        return { file, smooth };
    }
}

#define ANCHORS_OF_shapes_mesh
#include "isograd/anchors.slangh"
