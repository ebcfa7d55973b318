scrim_module(pull
  SOURCES digest.c fetch.c hub.c pull.c release.c self_check.c
  USES detect model net base PkgConfig::jansson)
