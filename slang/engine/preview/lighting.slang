// The preview's estimate of the light that a surface sends back. It is made to look right, not to be right.

import isograd;
import engine.preview.cone_visibility;
import engine.scene.parameters;
import engine.scene.tables;
import scene_features;
import scene_types;

/// A shadow's soft edge widens by this much for each unit of length.
static const float kPenumbra = 0.1;

/// The light that reaches the bottom of a crease, for the bounces that the preview leaves out.
static const float kMinAmbient = 0.3;

/// The sky, blurred over a cone of this half angle.
float3 previewSky(float3 direction, float angle)
{
    if (sceneHeader[0].isUnlit != 0)
        return lerp(float3(0.52, 0.52, 0.52), float3(0.3, 0.42, 0.66), 0.5 + 0.5 * direction.y);
    return loadEnvironment(Fixed.at(sceneHeader[0].environmentQuad)).blurred(direction, angle);
}

uint previewLightCount()
{
    return sceneHeader[0].isUnlit != 0 ? 1 : sceneHeader[0].lightCount;
}

LightSample previewLight(uint index, float3 receiver)
{
    if (!kHasLights)
        return { normalize(float3(-0.55, 0.7, 0.45)), kInfinity, float3(2.5, 2.25, 1.9), 0 };
    return sampleLight(emitters[index].lightType, Fixed.at(emitters[index].lightQuad), receiver, float2(0));
}

float3 schlickReflectance(float3 headOn, float cosine)
{
    let rest = 1 - saturate(cosine);
    return lerp(headOn, float3(1), square(square(rest)) * rest);
}

struct PreviewLighting
{
    float3 reflected;
    /// What a white matte surface would send back.
    float3 onWhite;
}

/// A point of a surface, as far as its lighting needs it.
struct LitPoint
{
    int object;
    float3 position;
    /// It faces the viewer, who is in `medium`.
    float3 normal;
    float3 toViewer;
    int medium;
    /// As in `Surface`.
    float rayOffset;
    float gradientLength;
    float3 diffuse;
    float3 specular;
    float roughness;
    /// From inside a solid, everything is near.
    bool hasShadows;
    /// False if the caller follows the reflection itself.
    bool mirrorsSky;
}

/// A GGX lobe with Kelemen's visibility term. It is never so sharp that a point light would be lost in a mirror.
float3 previewHighlight(LitPoint point, float3 toLight)
{
    let halfway = normalize(point.toViewer + toLight);
    let alphaSquared = square(square(max(point.roughness, 0.18)));
    let lobe = alphaSquared / (kPi * square(square(dot(point.normal, halfway)) * (alphaSquared - 1) + 1));
    let cosine = max(dot(halfway, toLight), 0.2);
    return schlickReflectance(point.specular, cosine) * lobe / (4 * square(cosine));
}

PreviewLighting previewLighting(LitPoint point)
{
    let normal = point.normal;
    let toViewer = point.toViewer;
    let size = sceneHeader[0].typicalSize;
    let isGlossy = any(point.specular > 0);
    let lightCount = previewLightCount();
    var color = float3(0);
    var onWhite = float3(0);

    // Occlusion, the sky's reflection and then each light: one loop, so that the switch over shapes is compiled once.
    var occlusion = 1.0;
    [loop]
    for (uint term = 0; term < 2 + lightCount; ++term)
    {
        var cone = ConeQuery(DRay(point.position, normal), kPenumbra, Span(0.02 * size, kInfinity), 0, point.object,
                             point.gradientLength, point.medium);
        float3 light;
        var white = float3(0);
        if (term == 0)
        {
            cone.spread = 0.99;
            cone.reach = { 0.06 * size, 0.35 * size };
            white = previewSky(normal, 1.2);
            light = point.diffuse * white;
        }
        else if (term == 1)
        {
            cone.ray.direction = reflect(-toViewer, normal);
            cone.reach.far = 8 * size;
            let reflectance = lerp(schlickReflectance(point.specular, dot(normal, toViewer)), point.specular,
                                   point.roughness);
            light = previewSky(cone.ray.direction, square(point.roughness)) * reflectance * occlusion;
            light *= isGlossy && point.mirrorsSky ? 1 : 0;
        }
        else
        {
            let source = previewLight(term - 2, point.position);
            cone.ray.direction = source.direction;
            cone.reach.far = source.distance;
            cone.taper = 1 / source.distance;
            light = point.diffuse / kPi;
            if (isGlossy)
                light += previewHighlight(point, source.direction);
            white = source.weight * (max(dot(normal, source.direction), 0) / kPi);
            light *= kPi * white;
        }
        cone.reach.near += 16 * point.rayOffset;

        var visibility = 1.0;
        if (any(light > 0) && point.hasShadows)
            visibility = coneVisibility(cone);
        if (term == 0)
            occlusion = lerp(kMinAmbient, 1, visibility * (2 - visibility));
        let shadow = smoothstep(0, 1, visibility);
        color += light * (term == 0 ? occlusion : term == 1 ? lerp(kMinAmbient, 1, shadow) : shadow);
        onWhite += white * (term == 0 ? occlusion : shadow);
    }
    return { color, onWhite };
}
