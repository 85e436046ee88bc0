tintype_library(compare
    HOT compare.cpp counters.cpp difference_image.cpp edge_rules.cpp figures.cpp levels.cpp neighbourhood.cpp
            passing_tolerance.cpp patch_rule.cpp pattern_rules.cpp points_rule.cpp preview.cpp regions.cpp shade_rule.cpp spot_rule.cpp
            tile.cpp width_rule.cpp
    PUBLIC tintype_image)
