// The preview: one ray for each sample, which goes on only through glass and off mirrors.

import isograd;
import engine.geometry.footprint;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.preview.lighting;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import scene_features;
import scene_types;

static const int kMaxPreviewSurfaces = 6;

/// The march may stop this many footprints short of a surface.
static const float kPreviewSlack = 0.05;

/// What the preview needs of a material.
struct PreviewMaterial
{
    Appearance appearance;
    /// The way on through glass.
    BsdfSample refraction;
}

struct EvaluateMaterial : IFixedMaterialQuery<PreviewMaterial>
{
    TexturePoint at;
    float3 wo;

    PreviewMaterial ask<M : IMaterial>(M material)
    {
        let bsdf = material.bsdf(at);
        var shading = PreviewMaterial(bsdf.appearance(), BsdfSample(float3(0, 0, 1), float3(0), 0, 1));
        // The middle of the last lobe, which is the refracted one unless all is reflected.
        if (kHasMirrors && any(shading.appearance.transmission > 0))
            shading.refraction = bsdf.sample(wo, float3(0, 0, 0.9999));
        return shading;
    }
}

PreviewMaterial previewMaterialAt(int object, Surface surface, float3 incoming)
{
    let query = EvaluateMaterial(surface.at, Frame.around(surface.normal).toLocal(-incoming));
    return withFixedMaterial<PreviewMaterial>(objects[object].materialType, Fixed.at(objects[object].materialQuad),
                                              query);
}

float3 previewRadiance(DRay ray, RayDifferentials differentials)
{
    let spread = kPreviewSlack * length(differentials.dy.direction);
    var color = float3(0);
    var throughput = float3(1);
    [loop]
    for (int depth = 1; depth <= kMaxPreviewSurfaces; ++depth)
    {
        let hit = trace(ray, kInfinity, 0, depth == 1 ? spread : 0);
        if (!hit.exists())
            return color + throughput * previewSky(ray.direction, 0);

        // Fog has the colour of the horizon, so that an endless floor fades into the sky.
        let transmittance = exp(-square(min(sceneHeader[0].fog * hit.t, 10)));
        let level = directionOr(float3(ray.direction.x, 0, ray.direction.z), float3(0, 0, -1));
        color += throughput * (1 - transmittance) * previewSky(level, 0.3);
        throughput *= transmittance;

        var surface = surfaceAt(hit.object, ray, hit.t);
        surface.at.footprint = footprintAt(hit.object, surface, ray, differentials);
        let shading = previewMaterialAt(hit.object, surface, ray.direction);
        let appearance = shading.appearance;
        let normal = dot(surface.normal, ray.direction) > 0 ? -surface.normal : surface.normal;

        let isLast = !kHasMirrors || depth == kMaxPreviewSurfaces;
        let isGlass = any(appearance.transmission > 0) && !isLast;
        let isMirror = !isGlass && !isLast && appearance.roughness < 0.15 && largest(appearance.specular) > 0.25;
        let refracts = isGlass && shading.refraction.eta != 1;
        let isOutside = dot(normal, surface.normal) > 0;
        color += throughput * emittedRadiance(Fixed.at(0), hit.object, surface, ray.direction);
        if (isOutside || !isGlass)
            color += throughput * previewLighting(hit.object, surface, appearance, normal, -ray.direction, !isMirror);
        if (!kHasMirrors || (!isGlass && !isMirror))
            break;

        let reflectance = schlickReflectance(appearance.specular, -dot(normal, ray.direction));
        throughput *= isMirror ? reflectance : refracts ? appearance.transmission * (1 - reflectance) : float3(1);
        let eta = refracts ? shading.refraction.eta : 1;
        if (kFiltering != Filtering.None)
            differentials = specularDifferentials(hit.object, surface, ray, differentials, eta);
        ray = surface.spawn(normalize(bend(ray.direction, normal, eta)));
    }
    return color;
}
