#include "program/sky_tables.h"

#include "image/resample.h"

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace isograd {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

// A cell is then a third of a degree across, which is smaller than the sun.
constexpr int kMostColumns = 1024;
constexpr int kMostRows = 512;

/// The share of a distribution that is spread evenly. It keeps each cell far above the rounding of a float.
constexpr double kEvenShare = 0.005;

/// BSDF samples find the sky well where it is no brighter than its mean, so light samples go mostly to what is brighter
/// (Karlik et al., "MIS Compensation", 2019). This share of the rest stays, so that an even sky is sampled evenly.
constexpr double kKeptShare = 0.02;

float polarAngle(int row, int rows) {
    return kPi * (static_cast<float>(row) + 0.5F) / static_cast<float>(rows);
}

/// Unlike luminance, a plain sum gives a deep blue light the samples that it needs.
double brightnessOf(glm::dvec4 color) {
    return color.r + color.g + color.b;
}

double meanBrightness(const Image& sky) {
    double sum = 0;
    double area = 0;
    for (int y = 0; y < sky.height(); ++y) {
        const double width = std::sin(polarAngle(y, sky.height()));
        for (int x = 0; x < sky.width(); ++x)
            sum += width * brightnessOf(sky.at(x, y));
        area += width * sky.width();
    }
    return sum / area;
}

void appendDistribution(const std::vector<double>& weights, std::vector<DistributionEntry>& entries) {
    const auto cells = static_cast<double>(weights.size());
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<float> before{0};
    double sum = 0;
    for (const double weight : weights) {
        sum += total > 0 ? (1 - kEvenShare) * weight / total + kEvenShare / cells : 1 / cells;
        before.push_back(static_cast<float>(sum));
    }
    before.back() = 1;

    uint32_t guide = 0;
    for (size_t i = 0; i < before.size(); ++i) {
        while (guide + 1 < weights.size() && before[guide + 1] <= static_cast<double>(i) / cells)
            ++guide;
        entries.push_back({before[i], guide});
    }
}

} // namespace

SkyTable buildSkyTable(const Image& sky) {
    // Two cells to a texel follow the slopes between the texels' centres.
    SkyTable table{std::min(2 * sky.width(), kMostColumns), std::min(2 * sky.height(), kMostRows), {}};
    const Image cells = resample(sky, table.columns, table.rows, Reconstruction::BilinearSky);
    const double mean = meanBrightness(cells);

    std::vector<DistributionEntry> ofCells;
    std::vector<double> rowWeights;
    for (int y = 0; y < table.rows; ++y) {
        std::vector<double> weights;
        for (int x = 0; x < table.columns; ++x) {
            const double brightness = brightnessOf(cells.at(x, y));
            weights.push_back(brightness - (1 - kKeptShare) * std::min(brightness, mean));
        }
        appendDistribution(weights, ofCells);
        rowWeights.push_back(std::accumulate(weights.begin(), weights.end(), 0.0) *
                             std::sin(polarAngle(y, table.rows)));
    }
    appendDistribution(rowWeights, table.entries);
    table.entries.insert(table.entries.end(), ofCells.begin(), ofCells.end());
    return table;
}

Image blurSky(const Image& sky, float angle) {
    const Image small = resample(sky, 2 * kBlurredSkyHeight, kBlurredSkyHeight, Reconstruction::BilinearSky);
    std::vector<glm::vec3> directions;
    std::vector<float> areas;
    for (int y = 0; y < small.height(); ++y) {
        for (int x = 0; x < small.width(); ++x) {
            const float polar = polarAngle(y, small.height());
            const float longitude = 2 * polarAngle(x, small.width());
            directions.emplace_back(std::sin(polar) * std::cos(longitude), std::cos(polar),
                                    std::sin(polar) * std::sin(longitude));
            areas.push_back(std::sin(polar));
        }
    }

    Image blurred(small.width(), small.height());
    for (size_t to = 0; to < directions.size(); ++to) {
        glm::dvec4 sum(0);
        double total = 0;
        for (size_t from = 0; from < directions.size(); ++from) {
            const float apart = std::acos(std::clamp(glm::dot(directions[to], directions[from]), -1.0F, 1.0F));
            const double weight = areas[from] * std::clamp(0.5F + 2 * (1 - apart / angle), 0.0F, 1.0F);
            sum += glm::dvec4(small.pixels()[from]) * weight;
            total += weight;
        }
        blurred.pixels()[to] = sum / total;
    }
    return blurred;
}

} // namespace isograd
