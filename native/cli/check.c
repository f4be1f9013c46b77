/* wolfmodel check */
#include "commands.h"
#include "input.h"
#include "paths.h"
#include "platform.h"
#include "print.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
        status = wm_model_check(in.model, chosen->engine, in.game, input_game_path(&in),
                                chosen->games.count > 0 || in.archive ? WM_CHECK_TEXTURES : 0, findings, err);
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

/* ---- Mods ---- */

static void note_game_data(void *context, const char *name)
{
    static const char *const folders[] = {"models", "scripts", "characters"};
    bool *has_game_data = context;
    *has_game_data |= path_compare(path_extension(name), ".pk3") == 0;
    for (size_t f = 0; f < sizeof folders / sizeof *folders; f++)
        *has_game_data |= path_compare(name, folders[f]) == 0;
}

static bool is_game_folder(const char *path)
{
    bool has_game_data = false;
    platform_list(path, note_game_data, &has_game_data);
    return has_game_data;
}

/* Takes the findings about one file out of `findings`, where they come first, and reports them as a model's are. */
static void report_mod_file(cJSON *findings, const char *mod, const char *game_path, const options *chosen,
                            check_totals *total)
{
    char *path = path_join(mod, game_path);
    cJSON *own = require_memory(cJSON_CreateArray());
    int errors = 0;
    while (findings->child && strcmp(json_text(findings->child, "path"), game_path) == 0) {
        cJSON *finding = cJSON_DetachItemViaPointer(findings, findings->child);
        cJSON_AddItemToArray(own, finding);
        errors += strcmp(json_text(finding, "severity"), "error") == 0;
        if (!chosen->given[OPTION_JSON])
            print_line("%s: %s: %s [%s]", path, json_text(finding, "severity"), json_text(finding, "message"),
                       json_text(finding, "rule"));
    }
    int warnings = cJSON_GetArraySize(own) - errors;
    char shown[4 * PATH_SIZE];
    wm_make_printable(path, shown, sizeof shown);
    cJSON *entry = require_memory(cJSON_CreateObject());
    require_memory(cJSON_AddStringToObject(entry, "file", shown));
    require_memory(cJSON_AddNumberToObject(entry, "errors", errors));
    require_memory(cJSON_AddNumberToObject(entry, "warnings", warnings));
    cJSON_AddItemToObjectCS(entry, "findings", own);
    if (chosen->given[OPTION_JSON]) {
        char *text = require_memory(cJSON_Print(entry));
        printf("%s%s\n", total->files > 0 ? "," : "", text);
        cJSON_free(text);
    }
    cJSON_Delete(entry);
    free(path);
    total->files++;
    total->errors += (size_t)errors;
    total->warnings += (size_t)warnings;
}

/* Every model is listed, and any other file that has a finding. Both lists are sorted by path. */
static void report_mod(cJSON *findings, const cJSON *models, const char *mod, const options *chosen,
                       check_totals *total)
{
    const cJSON *model = models->child;
    if (!model && !findings->child)
        report_mod_file(findings, mod, "", chosen, total);
    while (model || findings->child) {
        const char *with_finding = findings->child ? json_text(findings->child, "path") : NULL;
        bool is_model_next = model && (!with_finding || strcmp(model->valuestring, with_finding) <= 0);
        report_mod_file(findings, mod, is_model_next ? model->valuestring : with_finding, chosen, total);
        model = is_model_next ? model->next : model;
    }
}

static void check_mod(const char *mod, const options *chosen, check_totals *total)
{
    wm_findings *findings = NULL;
    wm_buffer *report = NULL;
    wm_buffer *contents = NULL;
    wm_error err;
    wm_status status = wm_mod_check(mod, base_game(chosen), chosen->engine, &findings, &err);
    if (status == WM_OK)
        status = wm_findings_json(findings, NULL, &report, &err);
    if (status == WM_OK)
        status = wm_mod_contents(mod, base_game(chosen), chosen->engine, &contents, &err);
    wm_findings_free(findings);
    if (!succeeded(status, &err, NULL)) {
        wm_buffer_free(report);
        if (chosen->given[OPTION_JSON])
            print_entry(NULL, &err, mod, total->files == 0);
        total->files++;
        total->errors++;
        return;
    }
    cJSON *judged = parse_json(report);
    cJSON *held = parse_json(contents);
    report_mod(cJSON_GetObjectItem(judged, "findings"), cJSON_GetObjectItem(held, "models"), mod, chosen, total);
    cJSON_Delete(judged);
    cJSON_Delete(held);
}

typedef struct install {
    const char *folder;
    const options *chosen;
    check_totals *total;
} install;

static void check_if_game(void *context, const char *name)
{
    const install *place = context;
    char *path = path_join(place->folder, name);
    if (name[0] != '.' && is_game_folder(path))
        check_mod(path, place->chosen, place->total);
    free(path);
}

/* A folder with no loose models may be where a game is installed. Returns false if it holds no game folder. */
static bool check_install(const char *folder, const options *chosen, check_totals *total)
{
    path_list found = {0};
    size_t files_before = total->files;
    if (!find_models_quietly(folder, &found))
        platform_list(folder, check_if_game, &(install){folder, chosen, total});
    path_list_free(&found);
    return total->files > files_before;
}

/* The models of any other folder are each checked by themselves. So are those of a game that needs a second --game, or
 * another skeleton than its own. */
static void check_operand(const char *path, const options *chosen, check_totals *total)
{
    bool is_folder = platform_inspect(path).is_folder;
    bool may_be_mod = is_folder && chosen->games.count < 2 && !chosen->mdx;
    if (is_archive(path) || (may_be_mod && is_game_folder(path)))
        check_mod(path, chosen, total);
    else if (!is_folder)
        check_file(path, chosen, total);
    else if (!may_be_mod || !check_install(path, chosen, total))
        check_folder(path, chosen, total);
}

int run_check(const options *chosen)
{
    const char *engine = chosen->engine ? wm_engine_name(chosen->engine) : "any";
    check_totals total = {0};
    if (chosen->given[OPTION_JSON])
        print_line("{\"engine\": \"%s\", \"files\": [", engine);
    for (uint32_t i = 0; i < chosen->operands.count; i++)
        check_operand(chosen->operands.words[i], chosen, &total);
    if (chosen->given[OPTION_JSON])
        print_line("], \"errors\": %zu, \"warnings\": %zu}", total.errors, total.warnings);
    else
        print_line("Checked %zu file%s%s%s: %zu error%s, %zu warning%s", total.files, plural(total.files),
                   chosen->engine ? " for " : "", wm_engine_name(chosen->engine), total.errors, plural(total.errors),
                   total.warnings, plural(total.warnings));
    return total.errors ? STATUS_FAILED : STATUS_FINE;
}
