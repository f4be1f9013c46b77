/* wolfmodel check */
#include "commands.h"
#include "input.h"
#include "paths.h"
#include "platform.h"
#include "print.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct check_totals {
    size_t files, errors, warnings;
} check_totals;

static wm_status load_and_check(const char *path, const options *chosen, wm_findings **findings, wm_error *err)
{
    input in;
    wm_status status = input_open(path, chosen, SKELETON_IF_FOUND, &in, err);
    if (status == WM_OK)
        status = input_open_game(&in, err);
    if (status == WM_OK)
        status = wm_model_check(in.model, chosen->engine, in.game, wm_game_opened_path(in.game),
                                chosen->games.count > 0 ? WM_CHECK_TEXTURES : 0, findings, err);
    input_close(&in);
    return status;
}

static void print_findings(const wm_findings *findings, const char *path)
{
    for (uint32_t f = 0; f < wm_findings_count(findings); f++)
        print_line("%s: %s: %s [%s]", path, wm_finding_severity(findings, f) == WM_SEVERITY_ERROR ? "error" : "warning",
                   wm_finding_message(findings, f), wm_finding_rule(findings, f));
}

/* For a file that would not load, `findings` is NULL and `failure` says why. */
static void print_entry(const wm_findings *findings, const wm_error *failure, const char *path, bool is_first)
{
    wm_findings *of_failure = NULL;
    wm_buffer *json = NULL;
    wm_error err;
    wm_status status = findings ? WM_OK : wm_findings_of_failure(failure, &of_failure, &err);
    if (status == WM_OK)
        status = wm_findings_json(findings ? findings : of_failure, path, &json, &err);
    if (!succeeded(status, &err, path))
        exit(STATUS_FAILED);
    fputs(is_first ? "" : ",", stdout);
    print_json(json);
    wm_findings_free(of_failure);
}

static void check_file(const char *path, const options *chosen, check_totals *total)
{
    wm_findings *findings = NULL;
    wm_error err;
    bool loaded = succeeded(load_and_check(path, chosen, &findings, &err), &err, NULL);
    if (chosen->given[OPTION_JSON])
        print_entry(findings, &err, path, total->files == 0);
    else if (loaded)
        print_findings(findings, path);

    total->files++;
    total->errors += !loaded;
    for (uint32_t f = 0; loaded && f < wm_findings_count(findings); f++)
        ++*(wm_finding_severity(findings, f) == WM_SEVERITY_ERROR ? &total->errors : &total->warnings);
    wm_findings_free(findings);
}

static void check_folder(const char *folder, const options *chosen, check_totals *total)
{
    path_list found = {0};
    total->errors += !find_models(folder, NULL, &found);
    for (size_t i = 0; i < found.count; i++) {
        char *path = path_join(folder, found.paths[i]);
        if (!chosen->given[OPTION_JSON])
            print_progress(i, found.count);
        check_file(path, chosen, total);
        free(path);
    }
    print_progress(found.count, found.count);
    path_list_free(&found);
}

int run_check(const options *chosen)
{
    const char *engine = chosen->engine ? wm_engine_name(chosen->engine) : "any";
    check_totals total = {0};
    if (chosen->given[OPTION_JSON])
        print_line("{\"engine\": \"%s\", \"files\": [", engine);
    for (uint32_t i = 0; i < chosen->operands.count; i++) {
        const char *path = chosen->operands.words[i];
        (platform_inspect(path).is_folder ? check_folder : check_file)(path, chosen, &total);
    }
    if (chosen->given[OPTION_JSON])
        print_line("], \"errors\": %zu, \"warnings\": %zu}", total.errors, total.warnings);
    else
        print_line("Checked %zu file%s%s%s: %zu error%s, %zu warning%s", total.files, plural(total.files),
                   chosen->engine ? " for " : "", wm_engine_name(chosen->engine), total.errors, plural(total.errors),
                   total.warnings, plural(total.warnings));
    return total.errors ? STATUS_FAILED : STATUS_FINE;
}
