// Finding the few parts of a large union that matter at a point. host/program/part_grids.h tells how the grid is made.

import isograd;
import engine.scene.loading;

/// A list of parts in the parameter buffer, with a quad for each: (type, record's quad, grid's quad or 0, 0).
struct PartTable
{
    uint quad;
    int size;
}

/// The table of the grid's cell around `p`; or the whole one, if there is no grid, or it does not reach that far.
PartTable partsNear<S : IParameters>(S source, PartTable whole, float3 p, float reach)
{
    var near = whole;
    let gridQuad = uint(source.record(whole.quad).read(2));
    if (gridQuad != 0)
    {
        let grid = source.record(gridQuad);
        let cell = floor((p - float3(grid.read(0), grid.read(1), grid.read(2))) * grid.read(3));
        let cells = float3(grid.read(4), grid.read(5), grid.read(6));
        if (all(cell >= 0) && all(cell < cells) && reach <= grid.read(7))
        {
            let entry = source.record(gridQuad + 2 + uint(cell.x + cells.x * (cell.y + cells.y * cell.z)));
            near = { uint(entry.read(0)), int(entry.read(1)) };
        }
    }
    return near;
}
