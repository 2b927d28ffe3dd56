// The one import. Nothing under it declares a binding, so it serves any host and any target.
// The two lines that end many of its modules are generated: see isograd/anchors.slangh.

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
__exported import isograd.tensor;
__exported import isograd.triangles;

// Interfaces.
__exported import isograd.sdf;
__exported import isograd.texture;
__exported import isograd.medium;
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
