// Every file of the folder of this name.

__exported import isograd.shapes.basic;
__exported import isograd.shapes.endless;
__exported import isograd.shapes.faceted;
__exported import isograd.shapes.geometry;
__exported import isograd.shapes.grid;
__exported import isograd.shapes.mesh;
__exported import isograd.shapes.round;
