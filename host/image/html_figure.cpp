#include "image/html_figure.h"

#include "base/text.h"

#include <fmt/core.h>

namespace isograd {

std::string htmlFigure(const Image& image, std::string_view caption, Transfer transfer) {
    return fmt::format(
        R"(<figure><img alt="{0}" src="data:image/png;base64,{1}"><figcaption>{0}</figcaption></figure>)",
        escapeHtml(caption), base64(encodeImage(image, ImageFormat::Png, {.transfer = transfer})));
}

} // namespace isograd
