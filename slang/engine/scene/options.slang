// The generated module `scene_features` holds these constants, so that a kernel has no code for what a scene lacks.
// They follow from types and words, never from numbers. In a template most are specialisation constants.
//
//     NormalMethod kNormalMethod     render.normals
//     int kFiltering                 render.filtering, or None if nothing could read a footprint
//     bool kAlwaysMarch              render.intersection = "march"
//     bool kHasSteepShapes           some shape holds a user's type, or one marked [MayBeSteep]
//     bool kHasMeshes                some object's shape is [MadeOfTriangles]
//     bool kHasMeshOperands          some shape reads a mesh as a distance field
//     bool kHasLights                the scene has [lights]
//     bool kHasAreaLights            some object has an emission
//     bool kHasMirrors               some material is not marked [NoMirror]
//     bool kHasMedia                 some material overrides `medium`
//     bool kHasCaustics              render.caustics, with mirrors and with lights or area lights
//     bool kIsTransparent            render.transparent
//     bool kHasTextures              some material or emission has a texture that is not a constant
//     bool kHasImageTextures         some material or emission reads an image

// These follow from numbers. A kernel is right with all of them true, and the host may switch off those that a scene does
// not need without compiling it again. host/program/needs.h mirrors them.

/// Some solid with a medium touches another solid, or has a volume.
[vk::constant_id(0)] const bool kNeedsMedia = true;
/// Some medium absorbs or scatters.
[vk::constant_id(1)] const bool kNeedsVolumes = true;
/// Some built-in material has a `bool` that is [OffAtZero] and on.
[vk::constant_id(2)] const bool kNeedsSwitches = true;
/// This one follows from the device; see engine/dispatch/loop_limit.slang.
[vk::constant_id(3)] const bool kNeedsLoopGuard = true;

/// Not an enum, which cannot be a specialisation constant.
struct Filtering
{
    static const int Autodiff = 0;
    static const int Neighbours = 1;
    static const int None = 2;
}
