tintype_library(compare
    SOURCES compare.cpp difference_image.cpp edge_rules.cpp figures.cpp levels.cpp neighbourhood.cpp patch_rule.cpp
            preview.cpp regions.cpp shade_rule.cpp tile.cpp wording.cpp
    PUBLIC tintype_image)
