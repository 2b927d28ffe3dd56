__exported import isograd.sampling.sampler;
__exported import isograd.sampling.warps;
