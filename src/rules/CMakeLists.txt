scrim_module(rules
  SOURCES
    rules.c rule.c matcher.c triggers.c labels.c fold.c
    assignment.c digits.c id.c keccak.c literal.c nesting.c quoted.c secret_name.c unquoted.c url.c words.c
    account.c api_key.c assigned.c birth_date.c cookie.c document.c email.c european_id.c ip_address.c login.c
    login_name.c mac_address.c national_id.c phone.c private_key.c wallet.c
  USES base PkgConfig::pcre2)
