tintype_library(batch
    SOURCES bake_command.cpp camera_file.cpp check_command.cpp
            claims.cpp console.cpp depfile.cpp info_command.cpp input_search.cpp job.cpp load.cpp outputs.cpp ownership.cpp plan.cpp pool.cpp
            products.cpp render_command.cpp runner.cpp signals.cpp watch.cpp wire.cpp worker_process.cpp
    PUBLIC tintype_render)
