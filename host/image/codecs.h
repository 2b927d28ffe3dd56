#pragma once

// The file formats behind image_file.h, each as a function between bytes and pixels. A decoder checks the size before
// it allocates, and throws InputError with the cause alone: readImage adds the file's name.

#include "image/stored_image.h"

#include <string>
#include <string_view>

namespace isograd {

StoredImage decodePng(std::string_view bytes);
StoredImage decodeJpeg(std::string_view bytes);
StoredImage decodeTiff(std::string_view bytes);
StoredImage decodeWebp(std::string_view bytes);
StoredImage decodeExr(std::string_view bytes);
StoredImage decodeHdr(std::string_view bytes);
Image decodePfm(std::string_view bytes);

std::string encodePng(const Image& image, const ImageWriteOptions& options);
std::string encodeJpeg(const Image& image, const ImageWriteOptions& options);
std::string encodeExr(const Image& image, const ImageWriteOptions& options);
std::string encodePfm(const Image& image);

} // namespace isograd
