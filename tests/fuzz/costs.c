/* Prints what each use of each extreme file costs with 1 GB of memory, and fails if one crashes or takes a minute.
 *   costs [WORDS]   only the files whose names have these words, use by use */
#include "extremes.h"
#include "uses.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_SECONDS = 60 };

typedef struct cost {
    double seconds;
    long megabytes;
    bool out_of_memory;
} cost;

/* In a child, so that the peak is this use's and the model's alone. A failure costs -1. */
static cost measure(const use *how, const wm_model *model)
{
    int ends[2];
    cost found = {.seconds = -1};
    PROMISE(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        wm_error err;
        struct rusage usage;
        setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS});
        wm_status status = how->run(how, model, &err);
        PROMISE(getrusage(RUSAGE_SELF, &usage) == 0);
        found = (cost){(double)clock() / CLOCKS_PER_SEC, usage.ru_maxrss / 1000, status == WM_ERR_MEMORY};
        _exit(write(ends[1], &found, sizeof found) != sizeof found);
    }
    close(ends[1]);
    PROMISE(read(ends[0], &found, sizeof found) >= 0 && waitpid(child, NULL, 0) == child);
    close(ends[0]);
    return found;
}

static bool report(const extreme *file, bool each_use)
{
    made_file made = make_file(file->plan);
    wm_model *model;
    PROMISE(wm_model_read(made.bytes, made.size, NULL, &model, NULL) == WM_OK);
    free(made.bytes);

    cost worst = {0};
    const char *slowest = "";
    bool passed = true;
    for (const use *how = uses; how < uses + use_count; how++) {
        cost found = measure(how, model);
        passed &= found.seconds >= 0;
        if (found.seconds < 0)
            printf("  %s: out of time, or crashed\n", how->name);
        else if (found.out_of_memory)
            printf("  %s: refused for want of memory\n", how->name);
        else if (each_use)
            printf("  %s: %.1f s, %ld MB\n", how->name, found.seconds, found.megabytes);
        if (found.seconds > worst.seconds)
            worst.seconds = found.seconds, slowest = how->name;
        if (found.megabytes > worst.megabytes)
            worst.megabytes = found.megabytes;
    }
    printf("| %s | %.1f MB | %ld MB | %.1f s: %s |\n", file->name, (double)made.size / 1e6, worst.megabytes,
           worst.seconds, slowest);
    wm_model_free(model);
    return passed;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    cap_memory();
    bool passed = true;
    for (const extreme *file = extremes; file < extremes + extreme_count; file++)
        if (argc < 2 || strstr(file->name, argv[1]))
            passed &= report(file, argc > 1);
    return !passed;
}
