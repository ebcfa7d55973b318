scrim_module(gate
  SOURCES config.c config_url.c ini_file.c gate.c kinds.c local.c passed.c policy.c dump.c system_names.c variable.c
  USES detect rules base PkgConfig::inih PkgConfig::curl PkgConfig::pcre2)
