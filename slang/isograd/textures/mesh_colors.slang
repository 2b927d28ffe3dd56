import isograd.attributes;
import isograd.texture;
import isograd.triangles;

/// The colours of a mesh's vertices, at its nearest point. So they also paint what is made from that mesh.
struct MeshColors<T : ITexture> : ITexture
{
    /// A mesh's file. One without colours is white.
    no_diff Triangles file;
    /// Multiplies them.
    [Default(1)] T tint;

    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        let nearest = no_diff file.surface.nearest<false>(detach(at.position));
        let face = no_diff file.surface.attributesOf(nearest.face);
        return max(face.colorAt(nearest.point + (at.position - detach(at.position))), 0) * tint.evaluate(at);
    }
}
