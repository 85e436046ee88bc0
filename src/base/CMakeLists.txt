tintype_library(base
    SOURCES diagnostics.cpp files.cpp hash.cpp inputs.cpp json.cpp json_text.cpp json_view.cpp machine.cpp parallel.cpp profile.cpp
            sampling.cpp slots.cpp text.cpp tuning.cpp
    PUBLIC fmt::fmt glm::glm Threads::Threads
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash)
