// Every file of the folder of this name.

__exported import isograd.operators.booleans;
__exported import isograd.operators.booleans_of;
__exported import isograd.operators.deformations;
__exported import isograd.operators.joints;
__exported import isograd.operators.modifiers;
__exported import isograd.operators.parts;
__exported import isograd.operators.repetition;
__exported import isograd.operators.seams;
__exported import isograd.operators.sweeps;
__exported import isograd.operators.transforms;
