pkg_check_modules(lcms REQUIRED IMPORTED_TARGET lcms2)
pkg_check_modules(tiff REQUIRED IMPORTED_TARGET libtiff-4)
find_library(squish_library squish REQUIRED)

tintype_library(image
    SOURCES bc7.cpp color_space.cpp dds.cpp decode.cpp exr.cpp exr_file.cpp exr_layers.cpp orientation.cpp own_layout.cpp
            png_chunks.cpp primaries.cpp radiance.cpp tiff.cpp volume.cpp
    HOT color.cpp convert.cpp fast_png.cpp jpeg.cpp png.cpp stb_image.cpp test_card.cpp texels.cpp
    PUBLIC tintype_base
    PRIVATE stb PkgConfig::deflate PkgConfig::exif PkgConfig::lcms PkgConfig::tiff PkgConfig::webp OpenEXR::OpenEXR
            ${squish_library})
# These hold stb's implementations, which overflow and shift signed numbers on purpose.
set_source_files_properties(jpeg.cpp png.cpp stb_image.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-fno-sanitize=undefined,float-cast-overflow;-Wno-unused-function")
