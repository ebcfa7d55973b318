/* The pages of --help, made from the tables of commands and options. */
#include "cli/options.h"

enum { FLAG_COLUMNS = 20 };

static scrim_status append_option(buf *out, const cli_option *option, scrim_error *err)
{
    CLEANUP(buf_free) buf flag = {0};
    TRY(buf_printf(&flag, err, "--%s %s", option->name, option->arg != NULL ? option->arg : ""));
    TRY(buf_printf(out, err, "  %-*s%s\n", FLAG_COLUMNS, flag.ptr, option->help));
    if (option->choices != NULL) {
        TRY(buf_printf(out, err, "  %-*s", FLAG_COLUMNS, ""));
        TRY(choice_list(out, option->choices, err));
        TRY(buf_printf(out, err, "\n"));
    }
    return SCRIM_OK;
}

static const char *operands(const cli_command *command)
{
    if (command->operands != NULL) {
        return command->operands;
    }
    if (command->max_files == 0) {
        return command->takes_command ? " -- COMMAND [ARG...]" : "";
    }
    return command->max_files == 1 ? " [FILE]" : " [FILE...]";
}

scrim_status help_for_command(buf *out, const cli_command *command, scrim_error *err)
{
    TRY(buf_printf(out, err, "Usage: scrim %s [OPTION...]%s\n\n%s.\n%s\n", command->name, operands(command),
                   command->summary, command->details));
    if (command->max_files > 0 && command->operands == NULL) {
        TRY(buf_printf(out, err, "With no FILE, or with -, it reads standard input.\n"));
    }
    TRY(buf_printf(out, err, "\nOptions:\n"));
    for (size_t i = 0; i < MAX_OPTION_LISTS && command->options[i] != NULL; i++) {
        for (const cli_option *option = command->options[i]; option->name != NULL; option++) {
            TRY(append_option(out, option, err));
        }
    }
    return buf_printf(out, err, "  %-*sshow this page\n\nExample:\n  %s\n", FLAG_COLUMNS, "-h, --help",
                      command->example);
}

scrim_status help_for_program(buf *out, const cli_command *const *commands, size_t n_commands, scrim_error *err)
{
    TRY(buf_printf(out, err,
                   "Usage: scrim COMMAND [OPTION...] [FILE...]\n\n"
                   "Scrim finds personal data and credentials in text, swaps them for placeholders\n"
                   "and puts them back, all on this machine.\n\nCommands:\n"));
    for (size_t i = 0; i < n_commands; i++) {
        TRY(buf_printf(out, err, "  %-10s%s\n", commands[i]->name, commands[i]->summary));
    }
    return buf_printf(out, err,
                      "\nExample:\n"
                      "  scrim mask letter.txt > masked.txt\n"
                      "  scrim restore reply.txt\n\n"
                      "`scrim COMMAND --help` lists a command's options, and `scrim --version` gives\n"
                      "the version.\n");
}
