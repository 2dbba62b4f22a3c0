/* Tells the judge that the framework's own `main` has returned, and with what. Standard input holds
 * a marker that is new for each run, and is closed before any other code runs. So neither an exit
 * nor anything that the submission prints or writes can stand in for this.
 *
 * It is C and C++ alike, and is linked with --wrap=__libc_start_main. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int (*judge_main)(int, char **, char **);

int __real___libc_start_main(judge_main, int, char **, void *, void *, void *, void *);
int __wrap___libc_start_main(judge_main, int, char **, void *, void *, void *, void *);

static const char judge_prefix[] = "judge-marker-";
static char judge_marker[64];
static judge_main judge_frameworks_main;

static int judge_run(int count, char **args, char **environment) {
    int output = dup(1);
    int code = judge_frameworks_main(count, args, environment);
    size_t length = strlen(judge_marker);
    judge_marker[length] = code == 0 ? '0' : '1';
    return write(output, judge_marker, length + 1) > 0 ? code : 1;
}

int __wrap___libc_start_main(judge_main start, int count, char **args, void *init, void *fini,
                             void *loader_fini, void *stack_end) {
    /* A program that the build or a test starts has no marker, and is left alone. */
    if (lseek(0, 0, SEEK_CUR) == 0 && read(0, judge_marker, sizeof judge_marker - 2) > 0) {
        lseek(0, 0, SEEK_SET);
        if (strncmp(judge_marker, judge_prefix, sizeof judge_prefix - 1) == 0) {
            close(0);
            open("/dev/null", O_RDONLY);
            judge_frameworks_main = start;
            start = judge_run;
        }
    }
    return __real___libc_start_main(start, count, args, init, fini, loader_fini, stack_end);
}

#ifdef __cplusplus
}
#endif
