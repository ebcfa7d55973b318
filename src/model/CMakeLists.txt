include(${PROJECT_SOURCE_DIR}/cmake/engine.cmake)
scrim_module(model SOURCES ${engine_model_sources} USES kernels tokenizer base PkgConfig::jansson)
