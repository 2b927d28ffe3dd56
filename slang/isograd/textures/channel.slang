import isograd.attributes;
import isograd.texture;

/// One channel of a texture, as a grey. glTF keeps the roughness in a picture's green, and how metallic it is in blue.
struct Channel<T : ITexture> : ITexture
{
    /// The texture to take it from.
    T texture;
    /// 0, 1 or 2 for red, green or blue.
    [Range(0, 2)] [Limits(0, 2)] int index = 0;

    [Differentiable]
    float3 evaluate(TexturePoint at)
    {
        return float3(dot(texture.evaluate(at), select(int3(0, 1, 2) == index, float3(1), float3(0))));
    }
}
