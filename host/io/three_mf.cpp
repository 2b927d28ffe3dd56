// After the 3MF Consortium's Core Specification, version 1.3.

#include "io/three_mf.h"

#include <fmt/format.h>
#include <minizip/zip.h>

namespace isograd {
namespace {

constexpr std::string_view kXmlHeading = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

constexpr std::string_view kContentTypes =
    R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>
)";

constexpr std::string_view kRelationships =
    R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
)";

/// In the order of `LengthUnit`.
constexpr std::array kThreeMfUnits = {"micron", "millimeter", "centimeter", "meter", "inch", "foot"};

std::string modelOf(const Mesh& mesh, LengthUnit unit) {
    std::string text =
        fmt::format(R"(<model unit="{}" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<metadata name="Application">isograd</metadata>
<resources><object id="1" type="model"><mesh><vertices>
)",
                    kThreeMfUnits.at(static_cast<size_t>(unit)));
    const auto out = std::back_inserter(text);
    for (const glm::vec3& p : mesh.positions)
        fmt::format_to(out, "<vertex x=\"{}\" y=\"{}\" z=\"{}\"/>\n", p.x, 0 - p.z, p.y);
    text += "</vertices><triangles>\n";
    for (const auto& [a, b, c] : mesh.triangles)
        fmt::format_to(out, "<triangle v1=\"{}\" v2=\"{}\" v3=\"{}\"/>\n", a, b, c);
    const Aabb box = mesh.bounds();
    fmt::format_to(out, R"(</triangles></mesh></object></resources>
<build><item objectid="1" transform="1 0 0 0 1 0 0 0 1 {} {} {}"/></build>
</model>
)",
                   0 - box.low.x, box.high.z, 0 - box.low.y);
    return text;
}

bool addToZip(zipFile zip, const char* name, std::string_view xml) {
    constexpr size_t kChunk = size_t{1} << 24;
    const zip_fileinfo info{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
    const int needsLargeFormat = xml.size() > 0xffff0000 ? 1 : 0;
    bool isWhole = zipOpenNewFileInZip64(zip, name, &info, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                                         Z_DEFAULT_COMPRESSION, needsLargeFormat) == ZIP_OK;
    for (const std::string_view part : {kXmlHeading, xml})
        for (size_t at = 0; isWhole && at < part.size(); at += kChunk)
            isWhole = zipWriteInFileInZip(zip, &part[at], static_cast<unsigned>(std::min(kChunk, part.size() - at))) ==
                      ZIP_OK;
    return isWhole && zipCloseFileInZip(zip) == ZIP_OK;
}

} // namespace

bool writeThreeMf(const std::filesystem::path& path, const Mesh& mesh, LengthUnit unit) {
    const std::string model = modelOf(mesh, unit);
    zipFile zip = zipOpen64(path.c_str(), APPEND_STATUS_CREATE);
    if (zip == nullptr)
        return false;
    const bool isWhole = addToZip(zip, "[Content_Types].xml", kContentTypes) &&
                         addToZip(zip, "_rels/.rels", kRelationships) && addToZip(zip, "3D/3dmodel.model", model);
    return zipClose(zip, nullptr) == ZIP_OK && isWhole;
}

} // namespace isograd
