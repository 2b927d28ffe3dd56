// The one import. Nothing under it declares a binding, so it serves any host and any target.

// Tools.
__exported import isograd.attributes;
__exported import isograd.math;
__exported import isograd.usual;
__exported import isograd.ray;
__exported import isograd.bounds;
__exported import isograd.frame;
__exported import isograd.placement;
__exported import isograd.normals;
__exported import isograd.march;
__exported import isograd.differentials;
__exported import isograd.sampling;

// Interfaces.
__exported import isograd.sdf;
__exported import isograd.texture;
__exported import isograd.material;
__exported import isograd.light;
__exported import isograd.camera;

// Built-in types, which use nothing that yours cannot.
__exported import isograd.shapes;
__exported import isograd.profiles;
__exported import isograd.operators;
__exported import isograd.textures;
__exported import isograd.materials;
__exported import isograd.lights;

// Slang 2026.12 silently drops some derivatives of these modules unless each ends with anchors, which isograd writes
// (host/compiler/worker/anchors.h). It leaves out these last lines as it does so.
#error Other compilers need the copy with anchors: build/anchored, or share/isograd/slang of an installed isograd
