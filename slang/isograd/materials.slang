__exported import isograd.materials.fresnel;
__exported import isograd.materials.ggx;
__exported import isograd.materials.ggx_albedo;
__exported import isograd.materials.diffuse;
__exported import isograd.materials.metal;
__exported import isograd.materials.glass;
__exported import isograd.materials.metallic_roughness;
__exported import isograd.materials.plastic;
