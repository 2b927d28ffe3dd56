#pragma once

// All of isograd's C++ library. Link to the CMake target isograd::isograd. Start with engine.h and scene.h.
//
// The library never prints and never exits. Use each object from one thread at a time; an Engine may be shared.

#include "isograd/check.h"
#include "isograd/console.h"
#include "isograd/device.h"
#include "isograd/editor.h"
#include "isograd/engine.h"
#include "isograd/error.h"
#include "isograd/export.h"
#include "isograd/fit.h"
#include "isograd/fit_run.h"
#include "isograd/geometry.h"
#include "isograd/kernel.h"
#include "isograd/live_view.h"
#include "isograd/mesh.h"
#include "isograd/monitor.h"
#include "isograd/outline.h"
#include "isograd/pixels.h"
#include "isograd/reconstruct.h"
#include "isograd/render_job.h"
#include "isograd/rendering.h"
#include "isograd/scene.h"
#include "isograd/scene_data.h"
#include "isograd/scene_source.h"
#include "isograd/shader.h"
#include "isograd/tensor.h"
#include "isograd/types.h"
#include "isograd/view_settings.h"
