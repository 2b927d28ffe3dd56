__exported import isograd.lights.point;
__exported import isograd.lights.sun;
__exported import isograd.lights.skies;
__exported import isograd.lights.image_sky;
