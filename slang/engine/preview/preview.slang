// The preview: one ray for each sample, which goes on only through glass and off mirrors.

import isograd;
import engine.geometry.footprint;
import engine.geometry.object_geometry;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.media.free_flight;
import engine.media.interfaces;
import engine.preview.lighting;
import engine.scene.loading;
import engine.scene.parameters;
import engine.scene.tables;
import engine.transport.vertex;
import scene_features;
import scene_types;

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
    float outsideIor;

    PreviewMaterial ask<M : IMaterial>(M material)
    {
        let bsdf = material.bsdfAgainst(at, outsideIor);
        var shading = PreviewMaterial(bsdf.appearance(), BsdfSample(float3(0, 0, 1), float3(0), 0, 1));
        // The middle of the last lobe, which is the refracted one unless all is reflected.
        if (kHasMirrors && any(shading.appearance.transmission > 0))
            shading.refraction = bsdf.sample(wo, float3(0, 0, 0.9999));
        return shading;
    }
}

PreviewMaterial previewMaterialAt(int object, Surface surface, float3 incoming, float outsideIor)
{
    let query = EvaluateMaterial(surface.at, Frame.around(surface.normal).toLocal(-incoming), outsideIor);
    return withFixedMaterial<PreviewMaterial>(objects[object].materialType, Fixed.at(objects[object].materialQuad),
                                              query);
}

/// The colour of a thick piece of a medium: a fit of van de Hulst's to the light that a half space sends back.
float3 cloudColor(Medium medium)
{
    let albedo = medium.scattering / max(medium.scattering + medium.absorption, 1e-30);
    let s = sqrt((1 - albedo) / (1 - albedo * medium.anisotropy));
    return (1 - s) * (1 - 0.139 * s) / (1 + 1.17 * s);
}

/// Which of a path's surfaces it is, counted from 1. host/render/previewer.cpp mirrors it.
struct PreviewStep
{
    uint depth;
    uint mostSurfaces;

    bool isFirst()
    {
        return !kHasMirrors || depth == 1;
    }

    bool isLast()
    {
        return depth == mostSurfaces;
    }
}

/// What has become of a path at a surface, whose lighting is still owed.
struct Bounce
{
    LitPoint point;
    float3 throughput;
    bool isLit;
    bool goesOn;
}

/// What a path has gathered.
struct PreviewLight
{
    float3 color;
    /// The light on a white surface where the ray came into its medium, by which a cloudy one is lit.
    float3 ambient;

    static PreviewLight at(Eye eye)
    {
        return { float3(0), kHasMedia && eye.medium != kNoObject ? previewSky(float3(0, 1, 0), 1.2) : float3(0) };
    }

    [mutating]
    void add(Bounce bounce)
    {
        if (!bounce.isLit)
            return;
        let lighting = previewLighting(bounce.point);
        color += bounce.throughput * lighting.reflected;
        ambient = lighting.onWhite;
    }
}

struct PreviewPath
{
    DRay ray;
    int medium;
    float3 throughput;
    RayDifferentials differentials;

    Hit findHit(PreviewStep step)
    {
        // Faces in contact are told apart by less than a loose march's slack.
        let spread = step.isFirst() && !kHasMedia ? kPreviewSlack * length(differentials.dy.direction) : 0;
        return trace(ray, medium, kInfinity, 0, spread);
    }

    /// Adds what lies on the way to the hit, or to the sky. Returns whether there is a hit to shade.
    [mutating]
    bool travel(Hit hit, PreviewStep step, inout PreviewLight light)
    {
        if (kHasMedia && medium != kNoObject)
        {
            let filling = mediumIn(Fixed.at(0), medium);
            let length = lengthIn(medium, hit.t);
            let clouded = 1 - exp(-filling.scattering * ((1 - filling.anisotropy) * length));
            light.color += throughput * clouded * cloudColor(filling) * light.ambient;
            throughput *= (1 - clouded) * exp(-filling.absorption * length);
        }
        if (!hit.exists() && !(kIsTransparent && step.isFirst()))
            light.color += throughput * previewSky(ray.direction, 0);
        return hit.exists();
    }

    /// `gradient` is as for `surfaceAt`.
    [mutating]
    Bounce bounce(Hit hit, Optional<float3> gradient, Eye eye, PreviewStep step, inout PreviewLight light)
    {
        // Fog has the colour of the horizon, so that an endless floor fades into the sky.
        let transmittance = exp(-square(min(sceneHeader[0].fog * hit.t, 10)));
        let level = directionOr(float3(ray.direction.x, 0, ray.direction.z), float3(0, 0, -1));
        light.color += throughput * (1 - transmittance) * previewSky(level, 0.3);
        throughput *= transmittance;

        let site = Interaction.atHit(hit, ray, medium, eye, gradient);
        let owner = site.solids.owner;
        var surface = site.face;
        surface.at.footprint = footprintAt(owner, surface, ray, differentials);
        let shading = previewMaterialAt(owner, surface, ray.direction, mediumIn(Fixed.at(0), site.solids.outside).ior);
        let appearance = shading.appearance;
        let normal = dot(surface.normal, ray.direction) > 0 ? -surface.normal : surface.normal;

        let isLast = !kHasMirrors || step.isLast();
        let isGlass = any(appearance.transmission > 0) && !isLast;
        let isMirror = !isGlass && !isLast && appearance.roughness < 0.15 && largest(appearance.specular) > 0.25;
        let passes = isGlass && shading.refraction.wi.z * dot(surface.normal, ray.direction) > 0;
        let isOutside = dot(normal, surface.normal) > 0;
        light.color += throughput * emittedRadiance(Fixed.at(0), owner, surface, ray.direction);
        let point = LitPoint(owner, surface.position, normal, -ray.direction, medium, surface.rayOffset,
                             surface.gradientLength, appearance.diffuse, appearance.specular, appearance.roughness,
                             Geometry(owner).sideOf(!isOutside) > 0, !isMirror);
        let result = Bounce(point, throughput, isOutside || !isGlass, kHasMirrors && (isGlass || isMirror));
        if (!kHasMirrors || !result.goesOn)
            return result;

        let eta = passes ? shading.refraction.eta : 1;
        let isStraight = passes && eta == 1;
        let reflectance = isStraight ? float3(0) : schlickReflectance(appearance.specular, -dot(normal, ray.direction));
        throughput *= isMirror ? reflectance : passes ? appearance.transmission * (1 - reflectance) : float3(1);
        if (kFiltering != Filtering.None && !isStraight)
            differentials = specularDifferentials(hit.object, site.surface, ray, differentials, eta);
        medium = passes ? site.solids.beyond : medium;
        ray = surface.spawn(isStraight ? ray.direction : normalize(bend(ray.direction, normal, eta)));
        return result;
    }
}
