// Triangle meshes. A field of type `Triangles` takes a file's name: see docs/meshes.md.

__exported import isograd.triangles.tree;
__exported import isograd.triangles.rays;
__exported import isograd.triangles.nearest;

struct Triangles
{
    /// As the file has them.
    TriangleTree surface;
    /// The boundary of the solid that they mean: closed, and with no face inside it.
    TriangleTree solid;
}

/// What a shape that is [MadeOfTriangles] gives the renderer.
struct MeshSurface
{
    Triangles triangles;
    /// Whether it is shaded with the normals of its vertices.
    bool isSmooth;
}
