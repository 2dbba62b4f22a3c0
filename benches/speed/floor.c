/* The least that running programs on cases can cost: no limits, no isolation, no comparison.
   floor WORKERS CASES TESTS_DIR PROGRAM... */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int run(char *program, const char *input, int sink) {
    char *args[] = {program, NULL}, *environment[] = {NULL};
    int in = open(input, O_RDONLY | O_CLOEXEC), status = 1;
    pid_t child = vfork();
    if (child == 0) {
        dup2(in, 0);
        dup2(sink, 1);
        execve(program, args, environment);
        _exit(127);
    }
    waitpid(child, &status, 0);
    close(in);
    return status;
}

int main(int argc, char **argv) {
    int workers = atoi(argv[1]), cases = atoi(argv[2]), failed = 0, status;
    int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    for (int worker = 0; worker < workers; worker++) {
        if (fork() != 0) continue;
        for (int program = 4 + worker; program < argc; program += workers) {
            for (int number = 0; number < cases; number++) {
                char input[4096];
                snprintf(input, sizeof input, "%s/%d.in", argv[3], number);
                if (run(argv[program], input, sink) != 0) return 1;
            }
        }
        return 0;
    }
    while (wait(&status) > 0) failed |= status != 0;
    return failed;
}
