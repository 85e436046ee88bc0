# The page holds one script, joined from these in order.
set(report_scripts dom.js pixels.js figure.js viewer.js readout.js gestures.js list.js commands.js address.js main.js)
set(report_script "\"use strict\";\n")
foreach(file IN LISTS report_scripts)
    file(READ report/${file} text)
    string(APPEND report_script "\n${text}")
endforeach()
file(READ report/page.html report_page)
file(READ report/style.css report_style)
foreach(file page.html style.css ${report_scripts})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/${file})
endforeach()
configure_file(report/files.cpp.in report_files.cpp @ONLY)

tintype_library(regress
    SOURCES accept.cpp accept_command.cpp blame.cpp bounds_change.cpp compare_command.cpp comparison_record.cpp
            fact_changes.cpp fingerprints.cpp goldens.cpp markdown.cpp model_comparison.cpp lcov.cpp shader_hints.cpp
            html_report.cpp junit.cpp markup.cpp merge.cpp pixel_scripts.cpp provenance.cpp results.cpp
            results_folder.cpp counted_files.cpp test_command.cpp test_job.cpp thumbnail.cpp unchanged.cpp
            ${CMAKE_CURRENT_BINARY_DIR}/report_files.cpp
    HOT models/box_tree.cpp models/clip_changes.cpp models/codec_error.cpp models/content_changes.cpp
        models/element.cpp models/element_set.cpp models/fixture_changes.cpp models/map_change.cpp
        models/material_changes.cpp models/piece_pair.cpp models/pieces.cpp models/probes.cpp models/shown_steps.cpp
        models/surface_changes.cpp
    PUBLIC tintype_batch tintype_compare)
