// Runs project.slang, which moves points onto a shape's surface. Run it in this folder.
#include <isograd/isograd.h>

#include <array>
#include <iostream>

int main() try {
    using Point = std::array<float, 4>;
    const std::vector<Point> start = {{2, 0, 0}, {0, 1, 1}, {-0.6F, 0, -0.8F}};
    const auto count = static_cast<uint32_t>(start.size());

    const isograd::Engine engine;
    const isograd::DeviceBuffer points(engine, start);
    const isograd::DeviceBuffer distances(engine, count * sizeof(float));

    isograd::ComputeKernel kernel(engine, "project.slang");
    kernel.bind("points", points).bind("distances", distances).set("thickness", 0.25F).set("count", count);
    kernel.run(count);

    const std::vector<Point> moved = points.download<Point>();
    const std::vector<float> lengths = distances.download<float>();
    std::cout.precision(3);
    for (uint32_t i = 0; i < count; ++i)
        std::cout << "moved by " << lengths[i] << " to " << moved[i][0] << ' ' << moved[i][1] << ' ' << moved[i][2]
                  << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
