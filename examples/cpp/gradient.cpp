// Loads a scene, sets a value, renders, and reads a gradient. Run it in this folder.
#include <isograd/isograd.h>

#include <iostream>

int main() try {
    isograd::LoadedScene scene(isograd::Engine(), "ball.toml");
    scene.set("objects.ball.shape.radius", 0.6);
    const isograd::Pixels picture = scene.render();
    isograd::writePixels("ball.png", picture);

    // With equal weights that add up to 1, this is the gradient of the picture's mean.
    const float weight = 1.0F / static_cast<float>(picture.values.size());
    const auto weights = isograd::Pixels::filled(picture.width, picture.height, weight);
    for (const auto& [path, derivatives] : scene.gradient({"objects.ball.shape.radius"}, weights))
        std::cout << "d mean / d " << path << " = " << derivatives[0] << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
