// `trace` for kernels that leave marching to another: it stops at each object that needs a march, and goes on later.

import isograd;
import engine.geometry.marched_field;
import engine.geometry.trace;
import engine.geometry.traversal;
import engine.scene.loading;
import engine.scene.tables;
import scene_features;

/// One ray against one field, in the object's space.
struct MarchJob
{
    DRay ray;
    Span span;
    March progress;
    int object;
    /// `kPaused` until the march is over.
    float t;

    static MarchJob of(int object, DRay worldRay, float far)
    {
        let local = LocalRay.of(object, worldRay);
        let field = MarchedField(object);
        let span = field.span(local.ray, local.fromWorld(far));
        return { local.ray, span, March.begin(local.ray, span, field.settings()), object, kPaused };
    }

    [mutating]
    void goOn(int steps)
    {
        this = MarchedField(object).askClearance<MarchJob>(GoOn(this, steps));
    }
}

struct GoOn : IShapeQuery<MarchJob>
{
    MarchJob job;
    int steps;

    MarchJob ask<T : ISDF>(T shape)
    {
        var next = job;
        // This spares the code of a march for each shape that always has a closed form.
        let closedForm = shape.intersect(job.ray);
        if (closedForm.hasValue && !kAlwaysMarch)
            next.t = closedForm.value;
        else
            next.t = next.progress.goOn(shape, job.ray, job.span, MarchedField(job.object).settings(), steps).t;
        return next;
    }
}

/// As for `trace`.
struct SearchedRay
{
    DRay ray;
    int medium;
    float anyHitBefore;
}

/// The same ray goes with each call.
struct Search
{
    /// The next node of the hierarchy, or `kOver`.
    int node;
    /// The nearest hit so far.
    int object;
    float t;
    uint face;

    /// Unlike `kNoNode`, it says that no march is owed either.
    static const int kOver = -2;

    static Search along(DRay ray, float far)
    {
        return { BvhTraversal.along(ray.direction).node, kNoObject, far, 0 };
    }

    static Search over()
    {
        return { kOver, kNoObject, kInfinity, 0 };
    }

    bool isOver()
    {
        return node == kOver;
    }

    Hit hit()
    {
        return { object, t, 0, face };
    }

    float far()
    {
        return object == kNoObject ? t : t * handicapOf(object);
    }

    /// Returns the object that must be marched before it can go on, or `kNoObject` when it is over.
    [mutating]
    int goOn(SearchedRay searched)
    {
        var probe = RayProbe.along(searched.ray, far());
        while (!isOver())
        {
            var traversal = BvhTraversal(node);
            let next = traversal.next(probe);
            node = next == kNoObject ? kOver : traversal.node;
            if (isOver() || isHiddenIn(searched.medium, next))
                continue;
            let found = intersectObject(next, searched.ray, probe.far, searched.anyHitBefore, 0, true);
            if (found.t == kPaused)
                return next;
            offer(next, found.t, found.face, searched.anyHitBefore);
            probe.far = far();
        }
        return kNoObject;
    }

    /// Takes the result of a job that is over.
    [mutating]
    void take(MarchJob job, SearchedRay searched)
    {
        offer(job.object, LocalRay.of(job.object, searched.ray).toWorld(job.t), 0, searched.anyHitBefore);
    }

    [mutating]
    void offer(int other, float otherT, uint otherFace, float anyHitBefore)
    {
        if (isNearer(other, otherT, far()))
            this = { otherT < anyHitBefore ? kOver : node, other, otherT, otherFace };
    }
}
