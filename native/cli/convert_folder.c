/* Converting every model under a folder, on every core. */
#include "convert.h"
#include "paths.h"
#include "platform.h"
#include "print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct job {
    char *from, *to;
    uint64_t size;
    bool renamed; /* This is true if the file's extension changes. */
    bool refused;
} job;

typedef struct batch {
    const options *chosen;
    job *jobs;
    size_t count;
    size_t started, finished, converted; /* The lock guards these and the total. */
    outcome total;
} batch;

/* An MDX or a TAG file is a model's companion, and has nothing to make a model of. */
static bool is_convertible(const char *path, wm_format format)
{
    wm_format named = wm_format_of_path(path);
    return !format || named == format || (named != WM_FORMAT_MDX && named != WM_FORMAT_TAG);
}

static void add_job(batch *b, const char *from, const char *to, const char *relative)
{
    wm_format format = b->chosen->format;
    job *j = &b->jobs[b->count++];
    *j = (job){.from = path_join(from, relative), .to = path_join(to, relative)};
    j->size = platform_inspect(j->from).size;
    j->renamed = format && wm_format_of_path(relative) != format;
    if (j->renamed) {
        char *same_name = j->to;
        j->to = path_with_extension(same_name, wm_format_name(format));
        free(same_name);
    }
}

static int by_output(const void *a, const void *b)
{
    const job *left = a, *right = b;
    int order = path_compare(left->to, right->to);
    if (order == 0)
        order = left->renamed - right->renamed;
    return order ? order : strcmp(left->from, right->from);
}

static int largest_first(const void *a, const void *b)
{
    const job *left = a, *right = b;
    return left->size == right->size ? by_output(a, b) : left->size > right->size ? -1 : 1;
}

/* Of the files that share an output, the one that already has its name wins: converting in place then loses nothing. */
static void refuse_collisions(batch *b)
{
    qsort(b->jobs, b->count, sizeof *b->jobs, by_output);
    for (size_t i = 1, winner = 0; i < b->count; i++) {
        job *j = &b->jobs[i];
        j->refused = path_compare(j->to, b->jobs[winner].to) == 0;
        if (j->refused)
            print_message("%s: not converted, because %s becomes %s too; rename or remove one of them", j->from,
                          b->jobs[winner].from, b->jobs[winner].to);
        else
            winner = i;
    }
}

static const job *next_job(batch *b)
{
    platform_lock();
    const job *j = b->started < b->count ? &b->jobs[b->started++] : NULL;
    platform_unlock();
    return j;
}

static void work(void *context)
{
    batch *b = context;
    options chosen = *b->chosen;
    options_create_cache(&chosen);
    for (const job *j = next_job(b); j; j = next_job(b)) {
        outcome result;
        bool converted = !j->refused && convert_file(j->from, j->to, &chosen, true, &result);
        platform_lock();
        if (converted) {
            b->converted++;
            b->total.has_mdc |= result.has_mdc;
            b->total.size_in += result.size_in;
            b->total.size_out += result.size_out;
            b->total.error = result.error > b->total.error ? result.error : b->total.error;
        }
        size_t finished = ++b->finished;
        platform_unlock();
        print_progress(finished, b->count);
    }
    wm_cache_free(chosen.cache);
}

static void print_summary(const batch *b, size_t skipped)
{
    char what[64];
    snprintf(what, sizeof what, "Converted %zu of %zu file%s", b->converted, b->count, plural(b->count));
    print_progress(b->count, b->count);
    if (skipped > 0)
        print_message("warning: left out %zu MDX or TAG file%s, which cannot become %s", skipped, plural(skipped),
                      wm_format_name(b->chosen->format));
    if (b->converted > 0 && b->chosen->mdc_mode && !b->total.has_mdc)
        print_message("warning: --mdc had no effect, as no MDC data was written; --format mdc would make MDC files");
    if (b->converted > 0)
        print_outcome(what, b->total);
    else
        print_line("%s", what);
}

bool convert_folder(const char *from, const char *to, const options *chosen)
{
    path_facts target = platform_inspect(to);
    if (!target.is_folder && (target.exists || wm_format_of_path(to)))
        return print_message("%s: this is a folder, not a model file, so the output must be a folder too, not %s", from,
                             to);
    path_list found = {0};
    bool whole = find_models(from, to, &found);
    batch b = {.chosen = chosen, .jobs = reallocate(NULL, found.count, sizeof(job))};
    for (size_t i = 0; i < found.count; i++)
        if (is_convertible(found.paths[i], chosen->format))
            add_job(&b, from, to, found.paths[i]);
    refuse_collisions(&b);

    /* Large files go first, so that no core is left alone with a long one at the end. */
    qsort(b.jobs, b.count, sizeof *b.jobs, largest_first);
    print_progress(0, b.count);
    platform_run_on_every_core((task){work, &b}, b.count);
    if (found.count > 0)
        print_summary(&b, found.count - b.count);

    for (size_t i = 0; i < b.count; i++) {
        free(b.jobs[i].from);
        free(b.jobs[i].to);
    }
    free(b.jobs);
    path_list_free(&found);
    return whole && b.count > 0 && b.converted == b.count;
}
