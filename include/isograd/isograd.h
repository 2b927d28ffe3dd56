#pragma once

// All of isograd's C++ library. Link to the CMake target isograd::isograd.
//
//     engine.h   a device and a compiler, which everything else needs
//     scene.h    loading, editing, rendering and differentiating a scene
//     pixels.h   pictures in memory and in files
//     kernel.h   running a Slang compute kernel of your own
//     error.h    what they throw
//
// The library never prints and never exits. Use each object from one thread at a time.

#include "isograd/engine.h"
#include "isograd/error.h"
#include "isograd/kernel.h"
#include "isograd/pixels.h"
#include "isograd/scene.h"
