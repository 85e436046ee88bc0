# The page holds one script, joined from these in order.
set(report_scripts dom.js pixels.js figure.js viewer.js readout.js gestures.js list.js commands.js address.js main.js)
set(report_script "\"use strict\";\n")
foreach(file IN LISTS report_scripts)
    file(READ reports/page/${file} text)
    string(APPEND report_script "\n${text}")
endforeach()
file(READ reports/page/page.html report_page)
file(READ reports/page/style.css report_style)
foreach(file page.html style.css ${report_scripts})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reports/page/${file})
endforeach()
configure_file(reports/page/files.cpp.in report_files.cpp @ONLY)

tintype_library(regress
    GENERATED ${CMAKE_CURRENT_BINARY_DIR}/report_files.cpp
    HOT models/box_tree.cpp models/clip_changes.cpp models/codec_error.cpp models/content_changes.cpp
        models/element.cpp models/element_set.cpp models/fixture_changes.cpp models/map_change.cpp
        models/material_changes.cpp models/piece_pair.cpp models/pieces.cpp models/probes.cpp models/shown_steps.cpp
        models/surface_changes.cpp
    PUBLIC tintype_batch tintype_compare)
