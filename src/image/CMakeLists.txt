tintype_library(image
    SOURCES decode.cpp exr.cpp exr_file.cpp exr_layers.cpp orientation.cpp own_layout.cpp png_chunks.cpp volume.cpp
    HOT color.cpp convert.cpp fast_png.cpp jpeg.cpp png.cpp stb_image.cpp test_card.cpp texels.cpp
    PUBLIC tintype_base
    PRIVATE stb PkgConfig::deflate PkgConfig::exif PkgConfig::webp OpenEXR::OpenEXR)
# These hold stb's implementations, which overflow and shift signed numbers on purpose.
set_source_files_properties(jpeg.cpp png.cpp stb_image.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-fno-sanitize=undefined,float-cast-overflow;-Wno-unused-function")
