tintype_library(batch
    SOURCES commands/bake_command.cpp commands/check_command.cpp commands/debug_command.cpp commands/info_command.cpp
            commands/model_info_command.cpp commands/render_command.cpp
            debug/non_finite_search.cpp debug/trace_text.cpp
            jobs/job.cpp jobs/load.cpp jobs/model_input.cpp jobs/plan.cpp jobs/shader_groups.cpp
            outputs/animation_file.cpp outputs/camera_file.cpp outputs/contact_sheet.cpp outputs/depfile.cpp
            outputs/output_guard.cpp outputs/output_pattern.cpp outputs/output_targets.cpp outputs/ownership.cpp
            outputs/pass_dump.cpp
            run/console.cpp run/input_search.cpp run/output_registry.cpp run/runner.cpp run/watch.cpp
            workers/pool.cpp workers/serialization.cpp workers/signals.cpp workers/worker_process.cpp
    PUBLIC tintype_render)
