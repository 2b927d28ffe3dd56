__exported import isograd.image;
__exported import isograd.textures.flat;
__exported import isograd.textures.color_grid;
__exported import isograd.textures.constant;
__exported import isograd.textures.checker;
__exported import isograd.textures.noise;
__exported import isograd.textures.image_texture;
