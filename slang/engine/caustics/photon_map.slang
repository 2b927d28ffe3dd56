// Where photons are summed and looked up: a hash table of cells in space, each with its total power and one of its
// photons, chosen by power (after Hachisuka and Jensen, "Parallel Progressive Photon Mapping on GPUs", 2010).
// Sums are integers and the choice is a maximum, so no bit depends on the order in which threads arrive.

import isograd;
import engine.media.interfaces;
import engine.scene.parameters;
import engine.scene.tables;
import engine.transport.vertex;

/// How wide a pixel is at a point of the world.
struct PixelSpread
{
    float3 eye;
    float atEye;
    float gain;

    float widthAt(float3 p)
    {
        return atEye + gain * distance(p, eye);
    }
}

struct PhotonCell
{
    /// A hash of the cell's place; 0 while the entry is free.
    uint check;
    uint powerLow;
    uint powerHigh;
    /// The chosen photon. Each word has its key in the high half, and this in the low one.
    uint direction;
    uint chroma;
    uint normalAndBounces;
}

RWStructuredBuffer<PixelSpread> pixelSpread;
RWStructuredBuffer<PhotonCell> photonCells;

/// Rays that a rough bounce has spread look into cells that are so many times as wide.
static const float kCoarseCells = 8;
/// A cell in a medium is at most this many mean free paths wide, as the light falls off within one.
static const float kMostOpticalDepth = 0.15;
static const uint kMostProbes = 64;
static const uint kMostPhotonBounces = 63;

float uniformFrom(uint bits)
{
    return (hash(bits) >> 8) / 16777216.0;
}

/// A unit vector in `2 * bits` bits, by the octahedral map.
uint packDirection(float3 v, uint bits)
{
    var p = v.xy / dot(abs(v), float3(1));
    p = v.z < 0 ? (1 - abs(p.yx)) * select(p < 0, float2(-1), float2(1)) : p;
    let steps = uint2(saturate(0.5 * p + 0.5) * ((1 << bits) - 2) + 0.5);
    return steps.x | steps.y << bits;
}

float3 unpackDirection(uint word, uint bits)
{
    let p = float2(uint2(word, word >> bits) & ((1 << bits) - 1)) * (2.0 / ((1 << bits) - 2)) - 1;
    let z = 1 - abs(p.x) - abs(p.y);
    return normalize(float3(p + select(p < 0, float2(1), float2(-1)) * max(-z, 0), z));
}

/// The area in which a plane cuts a cube of side 1, at a distance from the cube's centre.
float sectionOfCube(float3 normal, float distance)
{
    // It is the density of a sum of three uniform numbers. The two smaller make a trapezoid.
    let a = largest(abs(normal));
    let c = max(smallest(abs(normal)), 1e-4);
    let b = max(dot(abs(normal), float3(1)) - a - c, c);
    let ends = float2(distance - a / 2, distance + a / 2);
    let corner = max((b + c) / 2 - abs(ends), 0);
    let tails = select(corner < c, corner * corner / (2 * b * c), 0.5 - abs(ends) / b);
    let beyond = select(ends < 0, 1 - tails, tails);
    return (beyond.x - beyond.y) / a;
}

struct CellPlace
{
    float3 center;
    float size;
    uint slot;
    uint check;
}

/// The numbers of one map. host/render/photon_mapper.h mirrors it.
struct PhotonMap
{
    /// Of the grid, at random: its origin as a share of the typical size, and in [1, 2) the size of its level 0.
    float3 shift;
    float unit;
    /// The most pixels across a fine cell, and how far that has shrunk since the first samples.
    float pixels;
    float shrinkage;
    /// The power of one count.
    float quantum;
    /// A power of two, or 0 if there is no map.
    uint cellCount;

    /// Cells double in size with their distance from the eye, and fit together as those of an octree do.
    CellPlace placeOf(float3 p, Interaction site, bool isFine)
    {
        let owner = site.solids.owner;
        let typical = sceneHeader[0].typicalSize;
        var most = 0.25 * objects[owner].size * objects[owner].leastScale;
        if (site.isInMedium())
        {
            let medium = mediumIn(Fixed.at(0), owner);
            most = shrinkage * min(0.5 * most, kMostOpticalDepth / largest(medium.absorption + medium.scattering));
        }
        let perWidth = min(pixels * (!isFine ? kCoarseCells : site.isInMedium() ? 2 : 1), 0.4 / pixelSpread[0].gain);
        let least = isFine ? 0 : shrinkage * typical / 16;

        // The largest cell that is small enough at its own centre. All its points agree on that.
        let from = p - shift * typical;
        var size = unit * exp2(floor(log2(widthAt(p, perWidth, least, most) / unit)) + 2);
        float3 index;
        [loop]
        for (int i = 0; i < 4; ++i)
        {
            size /= 2;
            index = floor(from / size);
            if (size <= widthAt((index + 0.5) * size + shift * typical, perWidth, least, most))
                break;
        }
        let cell = asuint(int3(index));
        let kind = (asuint(size) + 0x400000) / 0x800000 + (isFine ? 0x100 : 0) + (site.isInMedium() ? 0x200 : 0) +
                   0x400 * owner;
        return { (index + 0.5) * size + shift * typical, size, hash(cell.x + hash(cell.y + hash(cell.z + hash(kind)))),
                 hash(kind + hash(cell.z + hash(cell.y + hash(~cell.x)))) | 1 };
    }

    /// Never so narrow that rounding blurs the cells.
    float widthAt(float3 p, float perWidth, float least, float most)
    {
        return max(min(max(perWidth * pixelSpread[0].widthAt(p), least), most), 1e-5 * largest(abs(p)) + 1e-20);
    }

    /// Adds a photon that has come along `incoming`. `seed` is its own.
    void add(Interaction site, bool isFine, float3 incoming, float3 power, uint bounces, uint seed)
    {
        let total = dot(power, float3(1));
        let counts = floor(min(total / quantum, 1e15) + uniformFrom(seed));
        if (!(counts > 0))
            return;
        let place = placeOf(site.face.position, site, isFine);
        for (uint probe = 0; probe < kMostProbes; ++probe)
        {
            let slot = (place.slot + probe) & (cellCount - 1);
            uint before;
            InterlockedCompareExchange(photonCells[slot].check, 0, place.check, before);
            if (before != 0 && before != place.check)
                continue;

            let high = floor(counts / 4294967296.0);
            let low = uint(counts - high * 4294967296.0);
            InterlockedAdd(photonCells[slot].powerLow, low, before);
            let carried = uint(high) + (before + low < low ? 1 : 0);
            if (carried != 0)
                InterlockedAdd(photonCells[slot].powerHigh, carried);

            // Of exponential waits at rates in proportion to their powers, the shortest wins.
            let wait = -log(1 - uniformFrom(seed + 1)) / counts;
            let key = uint(clamp((8 - log2(wait + 1e-30)) * (65536.0 / 80), 0, 65535)) << 16;
            let chroma = uint2(power.rg * (255 / total) + float2(uniformFrom(seed + 2), uniformFrom(seed + 3)));
            let normal = site.isInMedium() ? 0 : packDirection(site.face.normal, 5);
            InterlockedMax(photonCells[slot].direction, key | packDirection(-incoming, 8));
            InterlockedMax(photonCells[slot].chroma, key | min(chroma.x, 255) | min(chroma.y, 255) << 8);
            InterlockedMax(photonCells[slot].normalAndBounces, key | normal | bounces << 10);
            return;
        }
    }

    /// The photons around a vertex that have had at most so many bounces. `u` moves the place, which hides the cells.
    Photon lookUp(Interaction site, bool isFine, uint mostBounces, float2 u)
    {
        var p = site.face.position;
        if (isFine && !site.isInMedium())
        {
            let width = min(pixels * pixelSpread[0].widthAt(p), 0.25 * objects[site.solids.owner].size *
                                                                     objects[site.solids.owner].leastScale);
            p += Frame.around(site.face.normal).toWorld(float3(0.35 * width * sampleDisc(u), 0));
        }
        let place = placeOf(p, site, isFine);
        var slot = place.slot & (cellCount - 1);
        for (uint probe = 1; photonCells[slot].check != place.check; ++probe)
        {
            if (photonCells[slot].check == 0 || probe == kMostProbes)
                return Photon();
            slot = (slot + 1) & (cellCount - 1);
        }
        let cell = photonCells[slot];
        var extent = place.size;
        if (!site.isInMedium())
        {
            // A cell may also hold the far side of a thin wall, or the other face of a corner.
            if (dot(unpackDirection(cell.normalAndBounces, 5), site.face.normal) < 0.3)
                return Photon();
            extent = max(sectionOfCube(site.face.normal, dot(p - place.center, site.face.normal) / place.size), 1e-3);
        }
        if ((cell.normalAndBounces >> 10 & 63) > mostBounces)
            return Photon();
        let chroma = float2(cell.chroma & 255, cell.chroma >> 8 & 255) / 255;
        let power = (cell.powerHigh * 4294967296.0 + cell.powerLow) * quantum;
        return { unpackDirection(cell.direction, 8),
                 float3(chroma, max(1 - chroma.x - chroma.y, 0)) * (power / place.size / place.size / extent) };
    }
}
