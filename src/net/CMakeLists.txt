scrim_module(net SOURCES host.c https.c url.c USES base PkgConfig::curl)
