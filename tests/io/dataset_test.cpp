#include "image/image_file.h"
#include "io/dataset.h"
#include "io/document.h"
#include "scene_support.h"

#include <glm/geometric.hpp>

using namespace isograd;
using Catch::Contains;

namespace {

/// One camera at (3, 0, 1) that looks along -x, and its picture.
struct Capture {
    Capture() {
        folder.write("images/a b.png", "");
        writeImage(folder / "images/a b.png", Image(40, 30));
    }

    std::filesystem::path nerf(const std::string& lens,
                               const std::string& matrix = "[0,0,1,3], [0,1,0,0], [-1,0,0,1]") const {
        return folder.write("transforms.json",
                            "{" + lens + R"(, "frames": [{"file_path": "./images/a b", "transform_matrix": [)" +
                                matrix + "]}]}");
    }

    test::TempFolder folder;
};

} // namespace

TEST_CASE_METHOD(Capture, "NeRF's and COLMAP's files give the same camera") {
    folder.write("sparse/0/cameras.txt", "# A comment\r\n7 OPENCV 80 60 100 110 41 29 0.1 0.2 0.01 0.02\r\n");
    folder.write("sparse/0/images.txt", "# A comment\r\n1 0 0.70710678 0 -0.70710678 1 0 3 7 a b.png\r\n\r\n");
    const Photograph colmap = readDataset(folder / "sparse/0").at(0);
    const Photograph json =
        readDataset(
            nerf(
                R"("w": 80, "h": 60, "fl_x": 100, "fl_y": 110, "cx": 41, "cy": 29, "k1": 0.1, "k2": 0.2, "p1": 0.01, "p2": 0.02)"))
            .at(0);
    for (const Photograph& each : {colmap, json}) {
        CHECK(each.image == folder / "images/a b.png");
        CHECK(glm::distance(each.position, {3, 0, 1}) < 1e-6);
        CHECK(glm::distance(each.axes[1], {0, 1, 0}) < 1e-6);
        CHECK(glm::distance(each.axes[2], {1, 0, 0}) < 1e-6);
        // By OpenCV's formulas, with r^2 = 0.13 and a radial factor of 1.01638.
        CHECK(glm::distance(each.lens.project({0.3, -0.2}), {41 + 100 * (0.304914 - 0.0012 + 0.0062),
                                                             29 + 110 * (-0.203276 + 0.0021 - 0.0024)}) < 1e-6);
    }
}

TEST_CASE("a rectified picture shows each direction where a pinhole would") {
    const Lens lens{.size = {200, 100}, .focalLength = {150, 160}, .principalPoint = {90, 55}, .radial = {-0.2}};
    Image ramps(100, 50);
    for (int y = 0; y < ramps.height(); ++y)
        for (int x = 0; x < ramps.width(); ++x)
            ramps.at(x, y) = {2 * x + 1, 2 * y + 1, 0, 1};
    const Rectified pinhole = rectify(ramps, lens);
    const glm::dvec2 size(pinhole.image.width(), pinhole.image.height());
    const glm::dvec2 direction = (glm::dvec2(80.5, 10.5) - size / 2.0) / (160 / 2.0);
    CHECK(glm::distance(glm::dvec2(pinhole.image.at(80, 10)), lens.project(direction)) < 1e-3);
    CHECK(pinhole.isSeen.at(80, 10).r == 1);
    CHECK(pinhole.isSeen.at(0, 27).r == 0);
    CHECK_THROWS_WITH(rectify(Image(50, 100), lens), Contains("its camera is for 200x100"));
}

TEST_CASE_METHOD(Capture, "a data set's cameras become views, whose changes are saved") {
    nerf(R"("camera_angle_x": 1.5707963)");
    const std::string text = "[fit]\ndataset = 'transforms.json'\nparameters = ['fit.views.0.camera.position']\n";
    Scene scene = test::sceneFrom(text, {}, folder / "scene.toml");
    CHECK(test::numbersAt(scene, "fit.views.0.camera.position") == test::Numbers{3, 0, 1});
    CHECK(scene.get("fit.views.0.camera.fov")[0] == Approx(73.7398));

    scene.set("fit.views.0.camera.position.y", {0.25F});
    Document document(scene);
    document.set(scene, scene.find("fit.views.0.camera.position.y"));
    CHECK(test::numbersAt(test::sceneFrom(document.text(), {}, folder / "scene.toml"), "fit.views.0.camera.position") ==
          test::Numbers{3, 0.25F, 1});
}

TEST_CASE_METHOD(Capture, "a data set's faults are named") {
    const std::string angle = R"("camera_angle_x": 1)";
    CHECK_THROWS_WITH(readDataset(nerf(angle, "[0,0,1,3], [0,1,0,0], [1,0,0,1]")), Contains("a b.png is mirrored"));
    CHECK_THROWS_WITH(readDataset(nerf(angle, "[0,0,1,3], [0,2,0,0], [-1,0,0,1]")), Contains("no rotation"));
    CHECK_THROWS_WITH(readDataset(nerf(angle, "[0,0,1], [0,1,0], [-1,0,0]")),
                      Contains("transforms.json: frame 0: 'transform_matrix'"));
    CHECK_THROWS_WITH(readDataset(nerf(R"("fl_x": "50")")), Contains("'fl_x': type must be number"));
    CHECK_THROWS_WITH(readDataset(nerf(R"("camera_angle_x": 45)")), Contains("radians"));
    CHECK_THROWS_WITH(readDataset(nerf(R"("w": 4)")), Contains("'fl_x'"));
    CHECK_THROWS_WITH(readDataset(folder / "images"), Contains("no transforms.json"));
    std::filesystem::remove(folder / "images/a b.png");
    CHECK_THROWS_WITH(readDataset(nerf(angle)), Contains("cannot find the picture"));
}

TEST_CASE("a view with only a mask matches its outline") {
    const std::string text =
        "objects.a.shape.type = 'Sphere'\n[fit]\nparameters = ['objects.a']\n[[fit.views]]\nmask = 'm.png'\n";
    CHECK(test::sceneFrom(text).fit->views.at(0).match == Match::Outline);
    CHECK_THAT(test::errorFrom(text + "match = 'colors'"), Contains("no colours"));
}
