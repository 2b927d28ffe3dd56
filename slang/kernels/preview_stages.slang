// kernels/preview.slang in three kernels, which together take each path on by one surface. A driver copies a shape's
// code to every place that asks for it, and its time grows faster than a kernel. Each of these asks at one place, and
// they compile side by side.

import isograd;
import engine.dispatch.loop_limit;
import engine.dispatch.preview_pass;
import engine.geometry.surface;
import engine.geometry.trace;
import engine.media.interfaces;
import engine.preview.preview;
import engine.scene.tables;
import scene_features;

/// The side of a group. For larger ones NVIDIA's driver takes longer, as it tries to save registers.
static const uint kTileSide = 8;

/// For each tile, the depth that some path in it has reached.
RWStructuredBuffer<uint> tileDepths;

// These have planes with a quad for each pixel of the band. host/render/previewer.cpp mirrors their numbers.

/// What the kernels of one step hand each other: the ray and its hit, and then the face's sample.
RWStructuredBuffer<uint4> findings;
static const uint kRayPlane = 0;
static const uint kHitPlane = 2;
static const uint kSamplePlane = 3;

/// The paths that go on.
RWStructuredBuffer<uint4> paths;
static const int kPathPlanes = 7;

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

    DRay ray()
    {
        return { asfloat(findings[entry(kRayPlane)].xyz), asfloat(findings[entry(kRayPlane + 1)].xyz) };
    }

    void storeRay(DRay ray)
    {
        findings[entry(kRayPlane)] = uint4(asuint(ray.origin), 0);
        findings[entry(kRayPlane + 1)] = uint4(asuint(ray.direction), 0);
    }

    Hit hit()
    {
        let quad = findings[entry(kHitPlane)];
        return { int(quad.x), asfloat(quad.y), 0, quad.z };
    }

    Eye eye()
    {
        return { pass.band.view, kHasMedia ? int(findings[entry(kHitPlane)].w) : kNoObject };
    }

    void storeHit(Hit hit, Eye eye)
    {
        findings[entry(kHitPlane)] = uint4(hit.object, asuint(hit.t), hit.face, eye.medium);
    }

    FaceSample sample()
    {
        let field = asfloat(findings[entry(kSamplePlane)]);
        let rest = findings[entry(kSamplePlane + 1)];
        return { FieldSample(field.w, field.xyz, rest.w != 0), asfloat(rest.xyz) };
    }

    void storeSample(FaceSample sample)
    {
        findings[entry(kSamplePlane)] = asuint(float4(sample.field.gradient, sample.field.distance));
        findings[entry(kSamplePlane + 1)] = uint4(asuint(sample.shadingNormal), sample.field.isMarched ? 1 : 0);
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
void sampleFaces(uint2 thread: SV_DispatchThreadID, uniform PreviewPass pass)
{
    let slot = Slot(pass, thread);
    if (!slot.hasWork() || !slot.hit().exists())
        return;
    slot.storeSample(previewSample(slot.hit(), slot.ray()));
    reportCutLoops();
}

[shader("compute")]
[numthreads(kTileSide, kTileSide, 1)]
void shade(uint2 thread: SV_DispatchThreadID, uniform PreviewPass pass)
{
    let slot = Slot(pass, thread);
    if (!slot.hasWork())
        return;
    let hit = slot.hit();
    let eye = slot.eye();
    var path = slot.path(eye);
    // It is the same ray. Unless textures need its differentials, this spares the kernel the camera's code.
    path.ray = slot.ray();
    let goesOn = path.travel(hit, pass.step) && path.shade(hit, slot.sample(), eye, pass.step);
    reportCutLoops();
    if (kHasMirrors && goesOn)
    {
        slot.storePath(path);
        return;
    }
    if (kHasMirrors)
        slot.storeHit(Hit(kEnded, 0, 0, 0), eye);
    pass.finishPath(thread, path, pass.step.isFirst() && !hit.exists());
}
