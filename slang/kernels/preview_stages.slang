// kernels/preview.slang in four kernels, which together take each path on by one surface. A driver copies a shape's
// code to every place that asks for it, and its time grows faster than a kernel. Each of these asks at one place, and
// they compile side by side.

import isograd;
import engine.dispatch.loop_limit;
import engine.dispatch.preview_pass;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.media.interfaces;
import engine.preview.lighting;
import engine.preview.preview;
import engine.scene.tables;
import scene_features;

/// The side of a group. For larger ones NVIDIA's driver takes longer, as it tries to save registers.
static const uint kTileSide = 8;

/// For each tile, the depth that some path in it has reached.
RWStructuredBuffer<uint> tileDepths;

// These have planes with a quad for each pixel of the band. host/render/previewer.cpp mirrors their numbers.

/// What the kernels of one step hand each other. A bounce takes the place of the ray and the gradient.
RWStructuredBuffer<uint4> findings;
static const uint kHitPlane = 0;
static const uint kLightPlane = 1;
static const uint kRayPlane = 3;
static const uint kGradientPlane = 5;
static const uint kBouncePlane = 3;

/// The paths that go on.
RWStructuredBuffer<uint4> paths;
static const int kPathPlanes = 6;

/// In place of a hit's object, once the path has ended.
static const int kEnded = -2;

/// One pixel's places in those buffers.
struct Slot
{
    PreviewPass pass;
    uint2 thread;

    uint tile()
    {
        return thread.y / kTileSide * (pass.band.view.size.x / kTileSide + 1) + thread.x / kTileSide;
    }

    uint entry(uint plane)
    {
        return plane * pass.band.view.size.x * pass.band.rows + pass.band.index(thread);
    }

    bool hasWork()
    {
        if (!pass.band.holds(thread))
            return false;
        return pass.step.isFirst() || (tileDepths[tile()] >= pass.step.depth && hit().object != kEnded);
    }

    PreviewPath path(Eye eye)
    {
        if (pass.step.isFirst())
            return pass.startPath(thread, eye);
        uint4 quads[kPathPlanes];
        [ForceUnroll]
        for (int i = 0; i < kPathPlanes; ++i)
            quads[i] = paths[entry(i)];
        return reinterpret<PreviewPath>(quads);
    }

    void storePath(PreviewPath path)
    {
        let quads = reinterpret<uint4[kPathPlanes]>(path);
        [ForceUnroll]
        for (int i = 0; i < kPathPlanes; ++i)
            paths[entry(i)] = quads[i];
        tileDepths[tile()] = pass.step.depth + 1;
    }

    uint4 load(uint plane)
    {
        return findings[entry(plane)];
    }

    float3 vectorIn(uint plane)
    {
        return asfloat(load(plane).xyz);
    }

    float numberIn(uint plane)
    {
        return asfloat(load(plane).w);
    }

    void store(uint plane, float3 vector, uint word = 0)
    {
        findings[entry(plane)] = uint4(asuint(vector), word);
    }

    DRay ray()
    {
        return { vectorIn(kRayPlane), vectorIn(kRayPlane + 1) };
    }

    void storeRay(DRay ray)
    {
        store(kRayPlane, ray.origin);
        store(kRayPlane + 1, ray.direction);
    }

    Hit hit()
    {
        let quad = load(kHitPlane);
        return { int(quad.x), asfloat(quad.y), 0, quad.z };
    }

    Eye eye()
    {
        return { pass.band.view, kHasMedia ? int(load(kHitPlane).w) : kNoObject };
    }

    void storeHit(Hit hit, Eye eye)
    {
        findings[entry(kHitPlane)] = uint4(hit.object, asuint(hit.t), hit.face, eye.medium);
    }

    PreviewLight light()
    {
        return { vectorIn(kLightPlane), kHasMedia ? vectorIn(kLightPlane + 1) : float3(0) };
    }

    void storeLight(PreviewLight light)
    {
        store(kLightPlane, light.color);
        if (kHasMedia)
            store(kLightPlane + 1, light.ambient);
    }

    Bounce bounce()
    {
        let k = kBouncePlane;
        let flags = (load(k + 5).w & uint4(1, 2, 4, 8)) != 0;
        let point = LitPoint(int(load(k).w), vectorIn(k), vectorIn(k + 1), vectorIn(k + 2), int(load(k + 1).w),
                             numberIn(k + 2), numberIn(k + 3), vectorIn(k + 3), vectorIn(k + 4), numberIn(k + 4),
                             flags.x, flags.y);
        return { point, vectorIn(k + 5), flags.z, flags.w };
    }

    void storeBounce(Bounce bounce)
    {
        let k = kBouncePlane;
        let point = bounce.point;
        let flags = uint4(bool4(point.hasShadows, point.mirrorsSky, bounce.isLit, bounce.goesOn));
        store(k, point.position, point.object);
        store(k + 1, point.normal, point.medium);
        store(k + 2, point.toViewer, asuint(point.rayOffset));
        store(k + 3, point.diffuse, asuint(point.gradientLength));
        store(k + 4, point.specular, asuint(point.roughness));
        store(k + 5, bounce.throughput, flags.x | flags.y << 1 | flags.z << 2 | flags.w << 3);
    }
}

[shader("compute")]
[numthreads(kTileSide, kTileSide, 1)]
void findHits(uint2 thread: SV_DispatchThreadID, uniform PreviewPass pass)
{
    let slot = Slot(pass, thread);
    if (!slot.hasWork())
        return;
    if (kHasMirrors && pass.step.isFirst())
        tileDepths[slot.tile()] = 1;
    let eye = pass.step.isFirst() ? Eye.at(pass.band.view, pass.point(thread)) : slot.eye();
    let path = slot.path(eye);
    slot.storeRay(path.ray);
    slot.storeHit(path.findHit(pass.step), eye);
    reportCutLoops();
}

[shader("compute")]
[numthreads(kTileSide, kTileSide, 1)]
void takeGradients(uint2 thread: SV_DispatchThreadID, uniform PreviewPass pass)
{
    let slot = Slot(pass, thread);
    if (!slot.hasWork() || !slot.hit().exists())
        return;
    let hit = slot.hit();
    slot.store(kGradientPlane, gradientAtHit(hit.object, hit.face, slot.ray(), hit.t));
    reportCutLoops();
}

[shader("compute")]
[numthreads(kTileSide, kTileSide, 1)]
void bounce(uint2 thread: SV_DispatchThreadID, uniform PreviewPass pass)
{
    let slot = Slot(pass, thread);
    if (!slot.hasWork())
        return;
    let hit = slot.hit();
    let eye = slot.eye();
    var path = slot.path(eye);
    // It is the same ray. Unless textures need its differentials, this spares the kernel the camera's code.
    path.ray = slot.ray();
    var light = pass.step.isFirst() ? PreviewLight.at(eye) : slot.light();
    if (path.travel(hit, pass.step, light))
    {
        let bounce = path.bounce(hit, slot.vectorIn(kGradientPlane), eye, pass.step, light);
        slot.storeBounce(bounce);
        if (kHasMirrors && bounce.goesOn)
            slot.storePath(path);
    }
    slot.storeLight(light);
    reportCutLoops();
}

[shader("compute")]
[numthreads(kTileSide, kTileSide, 1)]
void addLight(uint2 thread: SV_DispatchThreadID, uniform PreviewPass pass)
{
    let slot = Slot(pass, thread);
    if (!slot.hasWork())
        return;
    var light = slot.light();
    let hasHit = slot.hit().exists();
    if (hasHit)
    {
        let bounce = slot.bounce();
        light.add(bounce);
        reportCutLoops();
        if (kHasMirrors && bounce.goesOn)
        {
            slot.storeLight(light);
            return;
        }
    }
    if (kHasMirrors)
        slot.storeHit(Hit(kEnded, 0, 0, 0), slot.eye());
    pass.finishPath(thread, light.color, pass.step.isFirst() && !hasHit);
}
