// How a photon sets out. Lights have no method for that, and need none: a point is chosen on a surface that is not
// there, behind which a caster lies, and the light is asked what reaches that point. The photon carries that power
// from the light through the point.

import isograd;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.scene.parameters;
import engine.scene.tables;
import engine.transport.area_lights;
import engine.transport.light_sampling;
import scene_features;
import scene_types;

/// An object that may bend light, and a ball around it. host/program/casters.h mirrors it.
struct Caster
{
    float3 center;
    /// The scene's size if it has no end.
    float radius;
    int object;
    uint isEndless;
    /// All bounded objects lie within this of the centre.
    float reach;
}

/// A point that a photon is to pass.
struct Aim
{
    float3 point;
    float3 normal;
    /// The area that it stands for.
    float area;
}

/// Turns a point of a square into a disc's share of area within it and its share of a turn, so that a small patch of the
/// disc is a small square, also at its centre (Shirley and Chiu, "A Low Distortion Map Between Disk and Square", 1997).
float2 concentric(float2 u)
{
    let p = 2 * u - 1;
    let radius = max(max(abs(p.x), abs(p.y)), 1e-20);
    let eighths = abs(p.x) > abs(p.y) ? (p.x > 0 ? 0 : 4) + p.y / radius * sign(p.x)
                                      : (p.y > 0 ? 2 : 6) - p.x / radius * sign(p.y);
    return float2(radius * radius, eighths / 8);
}

/// On a plane across a distant light's rays. For an endless caster it has no end either, and is densest near the eye.
Aim aimFromAfar(Caster caster, float3 toLight, float2 u)
{
    // The margin holds the slanting rays of a light that has a size.
    var radius = 1.02 * caster.radius * sqrt(u.x);
    var area = kPi * square(1.02 * caster.radius);
    if (caster.isEndless != 0)
    {
        let rest = max(1 - u.x, 1e-3);
        radius = caster.radius * u.x / rest;
        area = 2 * kPi * radius * caster.radius / square(rest);
    }
    return { caster.center + Frame.around(toLight).toWorld(float3(radius * sampleCircle(u.y), 0)), toLight, area };
}

/// On a sphere around a light of this radius.
Aim aimFromNear(Caster caster, float3 light, float lightRadius, float2 u)
{
    let toCaster = caster.center - light;
    let sphere = max(length(toCaster), max(4 * lightRadius, 0.5 * caster.radius));
    let sine = (caster.radius + 2 * lightRadius) / length(toCaster);
    let drop = caster.isEndless == 0 && sine < 1 ? square(sine) / (1 + root(1 - square(sine))) : 2;
    let direction = Frame.around(directionOr(toCaster, float3(0, 1, 0))).toWorld(sampleCone(u, drop));
    return { light + sphere * direction, direction, 2 * kPi * drop * square(sphere) };
}

struct Emission
{
    DRay ray = DRay(float3(0), float3(0, 1, 0));
    float3 power = float3(0);
}

Emission emitFromAreaLight(Emitter emitter, Caster caster, float2 u, float2 onLight)
{
    let radius = length(float3(emitter.axisX.w, emitter.axisY.w, emitter.axisZ.w));
    let aim = aimFromNear(caster, emitter.center, radius, u);
    let sampled = sampleAreaLight(emitter, aim.point, onLight);
    let back = DRay(aim.point, sampled.direction);
    let hit = intersectObject(emitter.object, back, kInfinity);
    if (hit.t == kInfinity || sampled.pdf == 0)
        return Emission();
    let surface = surfaceAt(emitter.object, hit.face, back, hit.t);
    return { surface.spawn(-back.direction),
             emittedRadiance(Fixed.at(0), emitter.object, surface, back.direction) *
                 (abs(dot(aim.normal, back.direction)) * aim.area / sampled.pdf) };
}

Emission emitFromLight(Emitter emitter, Caster caster, float2 u, float2 onLight)
{
    // Five samples from the caster tell where the light is, and how large. The sixth is the photon's.
    var aim = Aim(caster.center, float3(0), 0);
    LightSample first, light;
    var lightRadius = 0.0;
    [loop]
    for (int i = 0; i < 6; ++i)
    {
        let probe = i == 0 ? float2(0.5) : float2(i % 2 == 0 ? 0.02 : 0.98, 0.25 * i - 0.24);
        light = sampleLight(emitter.lightType, Fixed.at(emitter.lightQuad), aim.point, i == 5 ? onLight : probe);
        if (i == 0)
            first = light;
        let toMiddle = first.direction * first.distance;
        if (first.distance < kInfinity)
            lightRadius = max(lightRadius, distance(light.direction * light.distance, toMiddle));
        if (i == 4 && first.distance < kInfinity)
            aim = aimFromNear(caster, caster.center + toMiddle, lightRadius, u);
        else if (i == 4)
            aim = aimFromAfar(caster, first.direction, u);
    }
    var distance = light.distance;
    if (distance >= kInfinity)
    {
        if (!isSmallLight(light.pdf))
            return Emission();
        // A low sun's rays rise slowly over an endless plane.
        distance = 1.1 * caster.reach + (caster.isEndless != 0 ? 30 * length(aim.point - caster.center) : 0);
    }
    return { DRay(aim.point + distance * light.direction, -light.direction),
             light.weight * (abs(dot(aim.normal, light.direction)) * aim.area) };
}

/// A photon from an emitter that may hit a caster. Its power is that of all such photons, if this one stands for them.
Emission emitTowards(Caster caster, uint emitter, float2 u, float2 onLight)
{
    if (kHasAreaLights && emitters[emitter].object != kNoObject)
        return emitFromAreaLight(emitters[emitter], caster, concentric(u), onLight);
    if (kHasLights)
        return emitFromLight(emitters[emitter], caster, concentric(u), onLight);
    return Emission();
}
