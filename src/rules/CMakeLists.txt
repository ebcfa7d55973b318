scrim_module(rules
  SOURCES
    rules.c rule.c matcher.c triggers.c fold.c
    assignment.c digits.c literal.c nesting.c quoted.c secret_name.c unquoted.c url.c words.c
    account.c api_key.c assigned.c email.c ip_address.c login.c login_name.c national_id.c phone.c private_key.c
  USES base PkgConfig::pcre2)
