// Sampling area lights, which are objects with an emission. A distance field offers no way to pick points of its
// surface, so this samples a direction to the object's box (or sphere), and the shadow ray finds the point. Directions
// that it never picks have a pdf of 0, and BSDF sampling covers them with an MIS weight of 1. So no shape is biased.

import isograd;
import engine.scene.tables;

/// A direction towards a light's box, the distance at which it enters, and its density per solid angle.
struct DirectionSample
{
    float3 direction;
    float distance;
    /// 0 from inside the box.
    float pdf;
}

/// Samples the faces of a light's box that one point sees, each uniformly by area. It works in the box's frame.
struct BoxSampler
{
    Frame frame;
    float3 halfSize;
    float3 eye;
    /// The probability of picking the near face across each axis: roughly its solid angle.
    float3 faceProbability;

    static BoxSampler of(Emitter emitter, float3 receiver)
    {
        let frame = Frame(emitter.axisX.xyz, emitter.axisY.xyz, emitter.axisZ.xyz);
        let halfSize = float3(emitter.axisX.w, emitter.axisY.w, emitter.axisZ.w);
        let eye = frame.toLocal(receiver - emitter.center);
        let height = max(abs(eye) - halfSize, 0);
        let invDistance = rsqrt(square3(height) + square3(eye.yzx) + square3(eye.zxy) + kTinySquare);
        let angle = (halfSize.yzx * invDistance) * (halfSize.zxy * invDistance) * (height * invDistance);
        return { frame, halfSize, eye, angle / max(angle.x + angle.y + angle.z, 1e-30) };
    }

    static float3 square3(float3 v)
    {
        return v * v;
    }

    /// `face` is 1 on the axis of the face by which `direction` enters, and 0 on the others.
    float density(float3 face, float3 direction, float distance)
    {
        let area = 4 * dot(face, halfSize.yzx * halfSize.zxy);
        return dot(face, faceProbability) * square(distance) / max(area * abs(dot(face, direction)), 1e-30);
    }

    DirectionSample sample(float2 u)
    {
        let before = float3(0, faceProbability.x, faceProbability.x + faceProbability.y);
        let face = u.x < before.y ? float3(1, 0, 0) : u.x < before.z ? float3(0, 1, 0) : float3(0, 0, 1);
        let across = saturate((u.x - dot(face, before)) / max(dot(face, faceProbability), 1e-30));
        let point = halfSize * (face * float3(sign(eye)) + face.zxy * (2 * across - 1) + face.yzx * (2 * u.y - 1));
        let distance = length(point - eye);
        let direction = (point - eye) / max(distance, 1e-18);
        return { frame.toWorld(direction), distance, density(face, direction, distance) };
    }

    float pdf(float3 worldDirection)
    {
        let direction = frame.toLocal(worldDirection);
        let invDirection = reciprocal(direction);
        let entries = -eye * invDirection - halfSize * abs(invDirection);
        let entry = largest(entries);
        let face = entries.x == entry ? float3(1, 0, 0) : entries.y == entry ? float3(0, 1, 0) : float3(0, 0, 1);
        let exit = smallest(-eye * invDirection + halfSize * abs(invDirection));
        return entry > 0 && entry <= exit * 1.000001 ? density(face, direction, entry) : 0;
    }
}

/// Samples the cone that a light's sphere subtends at one point, uniformly by solid angle.
struct SphereSampler
{
    float3 axis;
    float gap;
    float sineSquared;

    static SphereSampler of(Emitter emitter, float3 receiver)
    {
        let distance = max(length(emitter.center - receiver), 1e-18);
        let radius = emitter.axisX.w;
        return { (emitter.center - receiver) / distance, distance - radius, square(radius / distance) };
    }

    float oneMinusCosine()
    {
        return sineSquared / (1 + root(1 - sineSquared));
    }

    float density()
    {
        return gap > 0 ? 1 / (2 * kPi * oneMinusCosine()) : 0;
    }

    DirectionSample sample(float2 u)
    {
        return { Frame.around(axis).toWorld(sampleCone(u, min(oneMinusCosine(), 1))), gap, density() };
    }

    float pdf(float3 direction)
    {
        let off = cross(axis, direction);
        return dot(axis, direction) > 0 && dot(off, off) <= sineSquared ? density() : 0;
    }
}

DirectionSample sampleAreaLight(Emitter emitter, float3 receiver, float2 u)
{
    if (emitter.isSphere != 0)
        return SphereSampler.of(emitter, receiver).sample(u);
    return BoxSampler.of(emitter, receiver).sample(u);
}

float areaLightPdf(Emitter emitter, DRay ray)
{
    if (emitter.isSphere != 0)
        return SphereSampler.of(emitter, ray.origin).pdf(ray.direction);
    return BoxSampler.of(emitter, ray.origin).pdf(ray.direction);
}
