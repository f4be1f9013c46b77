/* Converting every model under a folder, on every core. */
#include "convert.h"
#include "input.h"
#include "levels.h"
#include "paths.h"
#include "platform.h"
#include "print.h"
#include "shaders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct job {
    char *from, *to;
    uint64_t size;
    bool renamed; /* This is true if the file's extension changes. */
    bool refused;
    uint32_t level;   /* This is above 0 if the output is a level of detail of another job's. */
    level_set levels; /* Other jobs write these levels of the output. */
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

/* Returns the first job whose output is not before `path`. The jobs are sorted by output. */
static job *find_output(const batch *b, const char *path)
{
    size_t low = 0;
    for (size_t high = b->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (path_compare(b->jobs[middle].to, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return b->jobs + low;
}

static void find_levels_of(batch *b, job *full)
{
    for (uint32_t level = 1; level <= HIGHEST_LEVEL; level++) {
        char *path = path_of_level(full->to, level);
        for (job *j = find_output(b, path); j < b->jobs + b->count && path_compare(j->to, path) == 0; j++) {
            j->level = level;
            full->levels |= 1u << level;
        }
        free(path);
    }
}

/* An old level that --lods makes again is not converted: its job moves past the end of the list. A model sorts
 * before its levels. */
static void leave_out_old_levels(batch *b)
{
    qsort(b->jobs, b->count, sizeof *b->jobs, by_output);
    for (job *j = b->jobs; j < b->jobs + b->count; j++)
        if (j->level == 0 && format_has_levels(wm_format_of_path(j->to)))
            find_levels_of(b, j);
    size_t kept = 0;
    for (job *j = b->jobs; j < b->jobs + b->count; j++)
        if (j->level == 0 || j->level > b->chosen->level_count) {
            job other = b->jobs[kept];
            b->jobs[kept++] = *j;
            *j = other;
        }
    if (kept < b->count)
        print_message("warning: left out %zu old level%s of detail, which --lods makes again", b->count - kept,
                      plural(b->count - kept));
    b->count = kept;
}

/* This reads every model first, so that a mistyped shader changes no file. One that does not load is reported later. */
static bool has_old_shaders(const batch *b, const char *folder)
{
    path_list names = {0};
    for (size_t i = 0; i < b->count && b->chosen->shaders.count > 0; i++) {
        input in;
        wm_error err;
        if (input_open(b->jobs[i].from, b->chosen, SKELETON_UNUSED, &in, &err) == WM_OK)
            list_shaders(in.model, &names);
        input_close(&in);
    }
    bool found = require_old_shaders(&b->chosen->shaders, &names, folder);
    path_list_free(&names);
    return found;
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
        chosen.level_count = j->level == 0 ? b->chosen->level_count : 0;
        bool converted = !j->refused && convert_file(j->from, j->to, &chosen, true, &result);
        if (converted && result.has_levels && j->level == 0)
            warn_of_old_levels(j->to, j->levels | levels_up_to(chosen.level_count));
        platform_lock();
        if (converted) {
            b->converted++;
            b->total.has_mdc |= result.has_mdc;
            b->total.has_levels |= result.has_levels;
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
    if (b->converted > 0 && b->chosen->level_count > 0 && !b->total.has_levels)
        print_message("warning: --lods had no effect, as only MD3 and MDC have files for levels of detail");
    warn_of_unread_levels(b->chosen);
    if (b->converted > 0)
        print_outcome(what, b->total);
    else
        print_line("%s", what);
}

static void run_jobs(batch *b)
{
    refuse_collisions(b);
    /* Large files go first, so that no core is left alone with a long one at the end. */
    qsort(b->jobs, b->count, sizeof *b->jobs, largest_first);
    print_progress(0, b->count);
    platform_run_on_every_core((task){work, b}, b->count);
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
    size_t job_count = b.count;
    leave_out_old_levels(&b);
    if (found.count > 0 && has_old_shaders(&b, from)) {
        run_jobs(&b);
        print_summary(&b, found.count - job_count);
    }
    for (size_t i = 0; i < job_count; i++) {
        free(b.jobs[i].from);
        free(b.jobs[i].to);
    }
    free(b.jobs);
    path_list_free(&found);
    return whole && b.count > 0 && b.converted == b.count;
}
