// Aiming at objects that glow. A field offers no way to pick points of its surface, so a path aims at the lamp's box
// (or ball) and sees what it hits. Directions that this never picks are found by the BSDF alone, so any shape is right.

import isograd;
import engine.scene.tables;

/// A direction towards a lamp's box, the distance at which it enters, and its density per solid angle.
struct Aim
{
    float3 direction;
    float distance;
    /// 0 from inside the box.
    float pdf;
}

/// A lamp's box as one point sees it, in the box's own frame.
struct BoxView
{
    Frame frame;
    float3 halfSize;
    float3 eye;
    /// The chance of picking the near face across each axis: roughly its solid angle.
    float3 faceChance;

    static BoxView of(Emitter lamp, float3 receiver)
    {
        let frame = Frame(lamp.axisX.xyz, lamp.axisY.xyz, lamp.axisZ.xyz);
        let halfSize = float3(lamp.axisX.w, lamp.axisY.w, lamp.axisZ.w);
        let eye = frame.toLocal(receiver - lamp.center);
        let height = max(abs(eye) - halfSize, 0);
        let perDistance = rsqrt(square3(height) + square3(eye.yzx) + square3(eye.zxy) + kTinySquare);
        let angle = (halfSize.yzx * perDistance) * (halfSize.zxy * perDistance) * (height * perDistance);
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
        return dot(face, faceChance) * square(distance) / max(area * abs(dot(face, direction)), 1e-30);
    }

    Aim sample(float2 u)
    {
        let before = float3(0, faceChance.x, faceChance.x + faceChance.y);
        let face = u.x < before.y ? float3(1, 0, 0) : u.x < before.z ? float3(0, 1, 0) : float3(0, 0, 1);
        let across = saturate((u.x - dot(face, before)) / max(dot(face, faceChance), 1e-30));
        let point = halfSize * (face * float3(sign(eye)) + face.zxy * (2 * across - 1) + face.yzx * (2 * u.y - 1));
        let distance = length(point - eye);
        let direction = (point - eye) / max(distance, 1e-18);
        return { frame.toWorld(direction), distance, density(face, direction, distance) };
    }

    float pdf(float3 worldDirection)
    {
        let direction = frame.toLocal(worldDirection);
        let perDirection = reciprocal(direction);
        let entries = -eye * perDirection - halfSize * abs(perDirection);
        let entry = largest(entries);
        let face = entries.x == entry ? float3(1, 0, 0) : entries.y == entry ? float3(0, 1, 0) : float3(0, 0, 1);
        let exit = smallest(-eye * perDirection + halfSize * abs(perDirection));
        return entry > 0 && entry <= exit * 1.000001 ? density(face, direction, entry) : 0;
    }
}

/// A lamp's ball as one point sees it: a cone of directions.
struct BallView
{
    float3 axis;
    float gap;
    float sineSquared;

    static BallView of(Emitter lamp, float3 receiver)
    {
        let distance = max(length(lamp.center - receiver), 1e-18);
        return { (lamp.center - receiver) / distance, distance - lamp.axisX.w, square(lamp.axisX.w / distance) };
    }

    float oneMinusCosine()
    {
        return sineSquared / (1 + root(1 - sineSquared));
    }

    float density()
    {
        return gap > 0 ? 1 / (2 * kPi * oneMinusCosine()) : 0;
    }

    Aim sample(float2 u)
    {
        return { Frame.around(axis).toWorld(sampleCone(u, min(oneMinusCosine(), 1))), gap, density() };
    }

    float pdf(float3 direction)
    {
        let off = cross(axis, direction);
        return dot(axis, direction) > 0 && dot(off, off) <= sineSquared ? density() : 0;
    }
}

Aim aimAtLamp(Emitter lamp, float3 receiver, float2 u)
{
    if (lamp.isBall != 0)
        return BallView.of(lamp, receiver).sample(u);
    return BoxView.of(lamp, receiver).sample(u);
}

float lampPdf(Emitter lamp, DRay ray)
{
    if (lamp.isBall != 0)
        return BallView.of(lamp, ray.origin).pdf(ray.direction);
    return BoxView.of(lamp, ray.origin).pdf(ray.direction);
}
