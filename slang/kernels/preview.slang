// Adds one sample of the preview to each pixel of a band. A thread takes its path from start to end.

import isograd;
import engine.dispatch.loop_limit;
import engine.dispatch.preview_pass;
import engine.media.interfaces;
import engine.preview.preview;
import scene_features;

[shader("compute")]
[numthreads(8, 32, 1)] // Neighbours run the same cases of the switches, and share the instruction cache.
void main(uint2 thread: SV_DispatchThreadID, uniform PreviewPass pass)
{
    if (!pass.band.holds(thread))
        return;
    let eye = Eye.at(pass.band.view, pass.point(thread));
    var path = pass.startPath(thread, eye);
    var light = PreviewLight.at(eye);
    var isEmpty = false;
    [loop]
    for (var step = pass.step;; ++step.depth)
    {
        let hit = path.findHit(step);
        isEmpty = step.isFirst() && !hit.exists();
        if (!path.travel(hit, step, light))
            break;
        let bounce = path.bounce(hit, none, eye, step, light);
        light.add(bounce);
        if (!kHasMirrors || !bounce.goesOn)
            break;
    }
    reportCutLoops();
    pass.finishPath(thread, light.color, isEmpty);
}
