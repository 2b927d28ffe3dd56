// Every file of the folder of this name.

__exported import isograd.profiles.curved;
__exported import isograd.profiles.operators;
__exported import isograd.profiles.polygons;
