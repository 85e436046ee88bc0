pkg_check_modules(lcms REQUIRED IMPORTED_TARGET lcms2)
pkg_check_modules(tiff REQUIRED IMPORTED_TARGET libtiff-4)
pkg_check_modules(webp_demux REQUIRED IMPORTED_TARGET libwebpdemux)
pkg_check_modules(webp_mux REQUIRED IMPORTED_TARGET libwebpmux)
find_library(squish_library squish REQUIRED)
find_package(GIF REQUIRED)
find_file(label_font DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF)
configure_file(label_font.cpp.in label_font.cpp @ONLY)

tintype_library(image
    GENERATED ${CMAKE_CURRENT_BINARY_DIR}/label_font.cpp
    HOT apng_reader.cpp cicp.cpp color.cpp convert.cpp fast_png.cpp gif.cpp gif_reader.cpp jpeg.cpp palette.cpp png.cpp
        sheet.cpp stb_image.cpp test_card.cpp texels.cpp
    PUBLIC tintype_base
    PRIVATE stb PkgConfig::deflate PkgConfig::exif PkgConfig::lcms PkgConfig::tiff PkgConfig::webp OpenEXR::OpenEXR
            PkgConfig::webp_demux PkgConfig::webp_mux GIF::GIF ${squish_library})
# These hold stb's implementations, which overflow and shift signed numbers on purpose.
set_source_files_properties(jpeg.cpp png.cpp sheet.cpp stb_image.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-fno-sanitize=undefined,float-cast-overflow;-Wno-unused-function")
