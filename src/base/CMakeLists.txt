tintype_library(base
    PUBLIC fmt::fmt glm::glm Threads::Threads
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash)
