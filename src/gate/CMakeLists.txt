scrim_module(gate
  SOURCES config.c config_url.c ini_file.c gate.c kinds.c local.c passed.c policy.c dump.c system_names.c variable.c
    dotenv.c list_matcher.c list_store.c lists.c
  USES mask detect rules base PkgConfig::inih PkgConfig::curl PkgConfig::pcre2)
