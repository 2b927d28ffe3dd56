// Lavapipe before Mesa 26 gives all the loops of one thread 65535 turns in all. After that it runs each loop's body
// once, and reports nothing. So a kernel ends by trying a short loop, and keeps its results only if that runs whole.
//
// Until then the thread goes on with indices that mean nothing. The driver keeps those within a bound buffer, but
// whatever reads by address must do so itself.

import engine.scene.options;
import engine.scene.tables;

/// The turns of the short loop, and whether some thread has been cut short. See host/program/loop_guard.h.
RWStructuredBuffer<uint> loopGuard;

/// `turns` is 3, which the compiler must not know.
bool runsWhole(uint turns)
{
    var value = 0u;
    for (uint i = 0; i < turns; ++i)
        value = value * value + 1;
    return value == 5;
}

/// Whether every loop so far has run to its proper end. For kernels whose host can ask again for less.
bool loopsWereWhole()
{
    return !kNeedsLoopGuard || runsWhole(sceneHeader[0].canarySteps);
}

/// For all other kernels: makes the host fail.
void reportCutLoops()
{
    if (kNeedsLoopGuard && !runsWhole(loopGuard[0]))
        loopGuard[1] = 1;
}
