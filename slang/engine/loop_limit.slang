// Lavapipe before Mesa 26 gives all the loops of one thread 65535 turns in all. After that it runs each loop's body
// once, and reports nothing. So a kernel ends by trying a short loop, and keeps its results only if that runs whole.

import engine.tables;

/// Whether every loop so far has run to its proper end.
bool loopsWereWhole()
{
    var value = 0u;
    for (uint i = 0; i < sceneHeader[0].canarySteps; ++i)
        value = value * value + 1;
    return value == 5;
}
