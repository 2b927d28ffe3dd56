// Owen-scrambled Sobol points, after Burley, "Practical Hash-based Owen Scrambling", 2020.

/// Mixes the bits of a number, one to one. The constants are those of Wellons' "lowbias32".
uint hash(uint x)
{
    x = (x ^ (x >> 16)) * 0x7feb352d;
    x = (x ^ (x >> 15)) * 0x846ca68b;
    return x ^ (x >> 16);
}

/// The random numbers of one sample of one pixel. They depend on the seed, the pixel and the index alone.
struct Sampler
{
    uint key;
    uint reversedIndex;

    static Sampler create(uint seed, uint2 pixel, uint index)
    {
        return { hash(hash(hash(seed + 1) + pixel.x) + pixel.y), reversebits(index) };
    }

    /// Three numbers in [0, 1). Over each aligned run of 2^k indices, xy is a (0, k, 2)-net and z is stratified.
    /// z is independent of xy, and each `dimension` of all the others.
    float3 draw(uint dimension)
    {
        var seed = hash(key + dimension * 0x9e3779b9);
        let place = reversebits(scramble(reversedIndex, seed));
        let x = scramble(place, seed);
        let y = scramble(secondSobolDigits(place), seed);
        let otherPlace = reversebits(scramble(reversedIndex, seed));
        let z = scramble(otherPlace, seed);
        // A float holds 24 digits. More could round up to 1.
        return float3(reversebits(uint3(x, y, z)) >> 8) * (1.0 / 16777216);
    }

    /// Flips each bit by a hash of the bits below it, and moves on to the next seed. That is an Owen scramble of a
    /// fraction whose first digit is in bit 0. The constants are from Vegdahl, "Building a Better LK Hash", 2021.
    static uint scramble(uint digits, inout uint seed)
    {
        digits ^= digits * 0x3d20adea;
        digits = (digits + seed) * ((seed >> 16) | 1);
        digits ^= digits * 0x05526c56;
        digits ^= digits * 0x53a22864;
        seed = seed * 0x2c9277b5 + 0xac564b05;
        seed ^= seed >> 15;
        return digits;
    }

    /// The generator matrix is Pascal's triangle modulo 2, which factors into five steps.
    static uint secondSobolDigits(uint index)
    {
        index ^= (index >> 1) & 0x55555555;
        index ^= (index >> 2) & 0x33333333;
        index ^= (index >> 4) & 0x0f0f0f0f;
        index ^= (index >> 8) & 0x00ff00ff;
        return index ^ (index >> 16);
    }
}
