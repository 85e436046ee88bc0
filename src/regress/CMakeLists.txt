foreach(file page.html style.css script.js)
    get_filename_component(name ${file} NAME_WE)
    file(READ report/${file} report_${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/${file})
endforeach()
configure_file(report/files.cpp.in report_files.cpp @ONLY)

tintype_library(regress
    SOURCES accept.cpp blame.cpp compare_command.cpp comparison_record.cpp goldens.cpp html_report.cpp junit.cpp
            markup.cpp merge.cpp provenance.cpp results.cpp results_folder.cpp test_command.cpp test_job.cpp
            thumbnail.cpp ${CMAKE_CURRENT_BINARY_DIR}/report_files.cpp
    PUBLIC tintype_batch tintype_compare)
