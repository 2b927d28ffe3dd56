// Attributes for the fields of shapes, materials, textures and lights. The host reads them by reflection, so their
// numbers must be literals.

/// The usual values of a field, for sliders and `isograd check`. Values outside it are valid.
[__AttributeUsage(_AttributeTargets.Var)]
struct RangeAttribute
{
    float low;
    float high;
}

/// The valid values of a field, both ends included. A value outside is an error, and a fit stays inside.
[__AttributeUsage(_AttributeTargets.Var)]
struct LimitsAttribute
{
    float low;
    float high;
}

/// The grey that a texture field has, or the number that fills a tensor, when the scene leaves it out.
[__AttributeUsage(_AttributeTargets.Var)]
struct DefaultAttribute
{
    float value;
}

/// Marks a texture field as one number, such as a roughness: its images are not decoded as sRGB.
[__AttributeUsage(_AttributeTargets.Var)]
struct ScalarAttribute
{
}

/// Marks a `float3` as a colour, which the viewer edits with a colour picker. With `[Cells]`, a cell holds three
/// numbers.
[__AttributeUsage(_AttributeTargets.Var)]
struct ColorAttribute
{
}

/// Marks the coordinates of a point, whose size says only where the origin is. Fits and differences then take their
/// steps from the scene's size.
[__AttributeUsage(_AttributeTargets.Var)]
struct PositionAttribute
{
}

/// Marks angles of rotation in degrees, for which 0 is a value like any other. Fits and differences then take steps of
/// a fixed number of degrees.
[__AttributeUsage(_AttributeTargets.Var)]
struct RotationAttribute
{
}

/// Lets a scene give fewer elements than an array holds. Their number goes to the integer field of this name.
[__AttributeUsage(_AttributeTargets.Var)]
struct LengthInAttribute
{
    string field;
}

/// The shape that a tensor must have, such as "32, 3". A "*" allows any length.
[__AttributeUsage(_AttributeTargets.Var)]
struct ShapeAttribute
{
    string lengths;
}

/// Makes a tensor a grid of cells over a box around the origin. The fields of these names hold the number of cells
/// along its longest side, and its `float3` size. A fit goes from coarse cells to those.
[__AttributeUsage(_AttributeTargets.Var)]
struct CellsAttribute
{
    string resolution;
    string size;
}

/// With `[Cells]`: they hold signed distances. The struct's table then takes a shape to start from, as `from`, and a
/// fit keeps them distances.
[__AttributeUsage(_AttributeTargets.Var)]
struct DistancesAttribute
{
}

/// Lets a tensor take a picture's file: rows from the top, of red, green, blue and alpha as they are stored. With a
/// `[Default]` it may be left out, and is then one number.
[__AttributeUsage(_AttributeTargets.Var)]
struct PictureAttribute
{
}

/// Marks a clock. In an animation, its last component gains this much in each second.
[__AttributeUsage(_AttributeTargets.Var)]
struct TimeAttribute
{
    float rate;
}

/// Asks the host to prepare `IParts.near` for a field with many parts, with a reach of three times the float field of
/// this name, or of 0 for "".
[__AttributeUsage(_AttributeTargets.Var)]
struct PrunedAttribute
{
    string radius;
}

/// Marks a field that does nothing at 0, where a scene is the same as if the field did not exist. So stored renders can
/// be continued after a type has gained it.
[__AttributeUsage(_AttributeTargets.Var)]
struct OffAtZeroAttribute
{
}

/// Marks a material's roughness: where it is a number above 0, the material has no specular lobe and casts no caustics.
/// The exception is a float field of this name, if there is one: an index of refraction, at which 1 is always clear.
[__AttributeUsage(_AttributeTargets.Var)]
struct RoughnessAttribute
{
    string ior;
}

/// Marks a material that is neither glass nor a mirror at any values. Kernels compile sooner if all are.
[__AttributeUsage(_AttributeTargets.Struct)]
struct NoMirrorAttribute
{
}

/// Marks a shape that is convex and has no flat face or straight line, so that it rests on others at a mere point.
[__AttributeUsage(_AttributeTargets.Struct)]
struct BulgingAttribute
{
}

/// Marks a shape that has the method `MeshSurface surface()`. Rays meet those triangles, where it is an object's shape.
[__AttributeUsage(_AttributeTargets.Struct)]
struct MadeOfTrianglesAttribute
{
}

/// On a built-in shape: its field may be steeper than 1 although those of its operands are not.
[__AttributeUsage(_AttributeTargets.Struct)]
struct MayBeSteepAttribute
{
}
