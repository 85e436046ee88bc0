#pragma once

#include <array>

// The extensions of picture files, in lower case. They choose the files of a folder; a decoder goes by the content.
namespace tintype {

// Those that decode_image() reads, in the order in which they stand in for a model's missing image.
inline constexpr std::array image_extensions{".png",  ".tga", ".tif",  ".tiff", ".webp",  ".jpg",  ".jpeg",
                                             ".bmp",  ".dds", ".exr",  ".hdr",  ".gif",   ".apng", ".jpe",
                                             ".jfif", ".dib", ".rgbe", ".jif",  ".pjpeg", ".pjp",  ".jps"};

// Pictures that it does not read. They are listed so that they can be refused rather than passed over.
inline constexpr std::array unsupported_image_extensions{
    ".avif", ".avifs", ".heic", ".heics", ".heif",  ".hif",  ".jxl",  ".jp2",  ".j2k",  ".j2c", ".jpf", ".jpx", ".jxr",
    ".wdp",  ".bpg",   ".qoi",  ".mng",   ".ktx",   ".ktx2", ".astc", ".pvr",  ".pkm",  ".pbm", ".pgm", ".ppm", ".pnm",
    ".pam",  ".pfm",   ".pcx",  ".sgi",   ".basis", ".dpx",  ".cin",  ".pic",  ".xbm",  ".xpm", ".ico", ".cur", ".icns",
    ".psd",  ".psb",   ".xcf",  ".svg",   ".svgz",  ".dng",  ".cr2",  ".cr3",  ".nef",  ".arw", ".orf", ".raf", ".rw2",
    ".mpo",  ".jpm",   ".jph",  ".jpc",   ".jls",   ".hdp",  ".jng",  ".flif", ".wbmp", ".ras", ".iff", ".rgb", ".rgba",
    ".fits", ".dcm",   ".kra",  ".ora",   ".emf",   ".wmf",  ".pict", ".pct",  ".ani",  ".vtf", ".tx",  ".crw", ".nrw",
    ".pef",  ".srw",   ".sr2",  ".x3f",   ".3fr",   ".iiq",  ".rwl"};

}  // namespace tintype
