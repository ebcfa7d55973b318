/* A working folder of its own for a test that makes files. */
#ifndef SCRIM_TESTS_BASE_SCRATCH_H
#define SCRIM_TESTS_BASE_SCRATCH_H

#include "unit.h"

#include "base/file.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline int scratch_enter(void **state)
{
    char name[] = "scratch-XXXXXX";
    *state = mkdtemp(name) != NULL && chdir(name) == 0 ? getcwd(NULL, 0) : NULL;
    return *state == NULL;
}

static inline int scratch_remove(const char *path, const struct stat *info, int type, struct FTW *place)
{
    (void)info;
    (void)type;
    (void)place;
    return remove(path);
}

static inline int scratch_leave(void **state)
{
    int failed = chdir("..") != 0 || nftw(*state, scratch_remove, 8, FTW_DEPTH | FTW_PHYS) != 0;
    free(*state);
    return failed;
}

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

/* Creates the file if need be, and keeps what it holds outside the bytes written. */
static inline void write_at(const char *path, size_t offset, str bytes)
{
    int fd = open(path, O_WRONLY | O_CREAT, 0600);
    assert_int_equal(pwrite(fd, bytes.ptr, bytes.len, (off_t)offset), bytes.len);
    assert_int_equal(close(fd), 0);
}

#endif
