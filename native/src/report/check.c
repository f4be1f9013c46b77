/* Checking a model for an engine: which engines, and how a finding reads. The rules are in check_*.c. */
#include "report/check.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_PATH = 63 };

static const struct {
    wm_engines made_for, read_by;
    const char *remedy;
} formats[] = {
    [WM_FORMAT_MD3] = {WM_IN_ALL, WM_IN_ALL, ""},
    [WM_FORMAT_MDC] = {WM_IN_WOLF, WM_IN_WOLF, "convert it to MD3"},
    [WM_FORMAT_MDS] = {WM_IN_RTCW, WM_IN_WOLF, "convert it to MD3"},
    [WM_FORMAT_MDM] = {WM_IN_ET | WM_IN_ETLEGACY, WM_IN_ET | WM_IN_ETLEGACY, "convert it to MDS for RTCW, or to MD3"},
    [WM_FORMAT_MDX] = {WM_IN_ET | WM_IN_ETLEGACY, WM_IN_ET | WM_IN_ETLEGACY, "convert the MDM that it poses"},
    [WM_FORMAT_TAG] = {WM_IN_ET | WM_IN_ETLEGACY, WM_IN_ET | WM_IN_ETLEGACY, "leave it out"},
};

void wm_check_report(wm_check *check, wm_severity severity, wm_engines where, const char *rule, const char *format, ...)
{
    where &= check->engines;
    if (!where)
        return;
    wm_error sentence;
    va_list arguments;
    va_start(arguments, format);
    wm_fail_with(&sentence, WM_OK, format, arguments);
    va_end(arguments);
    if (where == check->engines) {
        wm_findings_add(check->findings, severity, rule, "%s", sentence.message);
        return;
    }
    char names[64] = "";
    for (wm_engine engine = WM_ENGINE_Q3; engine <= WM_ENGINE_ETLEGACY; engine++)
        if (where & 1u << engine)
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", names[0] ? ", " : "",
                     wm_engine_name(engine));
    wm_findings_add(check->findings, WM_SEVERITY_WARNING, rule, "only in %s: %s", names, sentence.message);
}

wm_engines wm_check_limit(const wm_check *check, uint32_t count, const uint32_t *limits, uint32_t *lowest)
{
    wm_engines exceeded = 0;
    *lowest = UINT32_MAX;
    for (wm_engine engine = WM_ENGINE_Q3; engine <= WM_ENGINE_ETLEGACY; engine++) {
        if (count > limits[engine])
            exceeded |= 1u << engine;
        if (check->engines & 1u << engine && limits[engine] < *lowest)
            *lowest = limits[engine];
    }
    return exceeded;
}

static bool is_md3_or_mdc(wm_format format)
{
    return format == WM_FORMAT_MD3 || format == WM_FORMAT_MDC;
}

static void check_path(wm_check *check)
{
    wm_format format = check->model->format, named = wm_format_of_path(check->path);
    const char *dot = strrchr(check->path, '.'), *extension = wm_format_name(format);
    if (named != format && !(is_md3_or_mdc(named) && is_md3_or_mdc(format)))
        wm_check_report(check, WM_SEVERITY_ERROR, WM_IN_ALL, "extension",
                        "the file holds %s data, which the game does not look for under this extension; end its name "
                        "in .%s",
                        wm_format_title(format), extension);
    else if (format == WM_FORMAT_MD3 && named == WM_FORMAT_MDC)
        wm_check_report(
            check, WM_SEVERITY_WARNING, WM_IN_Q3, "extension",
            "the file holds MD3 data, but the game never tries .mdc in place of .md3; end its name in .md3");
    else if (wm_format_is_skeletal(format) && strcmp(dot + 1, extension) != 0)
        wm_check_report(check, WM_SEVERITY_WARNING, WM_IN_ALL, "extension",
                        "the game knows a skeletal model by a lower-case .%s in the name that it is asked for; spell "
                        "the extension that way",
                        extension);

    if (dot && strchr(check->path, '.') != dot)
        wm_check_report(check, WM_SEVERITY_WARNING, WM_IN_ALL, "path-dot",
                        "the game cuts a path at its first dot when it looks for related files, and \"%s\" has more "
                        "than one; rename it",
                        check->path);
    if (strlen(check->path) > LONGEST_PATH)
        wm_check_report(check, WM_SEVERITY_ERROR, WM_IN_ALL, "path-length",
                        "the game path \"%s\" has %zu characters, and the game loads no model past %d; shorten it",
                        check->path, strlen(check->path), LONGEST_PATH);
}

static void apply_rules(wm_check *check)
{
    const wm_model *model = check->model;
    if (!(check->engines & formats[model->format].read_by)) {
        wm_check_report(check, WM_SEVERITY_ERROR, WM_IN_ALL, "format", "this engine cannot read %s; %s",
                        wm_format_title(model->format), formats[model->format].remedy);
        return;
    }
    if (check->path[0])
        check_path(check);
    wm_check_find_level(check);
    wm_check_contents(check);
    if (wm_format_is_skeletal(model->format))
        wm_check_skinning(check);
    wm_check_skins(check);
    if (check->game)
        wm_check_files(check);
    for (uint32_t w = 0; w < check->lookup.warnings.count; w++)
        wm_check_report(check, WM_SEVERITY_WARNING, WM_IN_ALL, "side-file", "%s", check->lookup.warnings.text[w]);
    for (uint32_t w = 0; w < model->warnings.count; w++)
        wm_check_report(check, WM_SEVERITY_WARNING, WM_IN_ALL, "oddity", "%s", model->warnings.text[w]);
}

wm_status wm_model_check(const wm_model *model, wm_engine engine, wm_game *game, const char *path, uint32_t flags,
                         wm_findings **findings, wm_error *err)
{
    wm_check check = {.model = model,
                      .game = game,
                      .path = path ? path : "",
                      .textures = game && flags & WM_CHECK_TEXTURES,
                      .lookup.game = game};
    wm_status status = wm_require_choices(model->format, engine, WM_MDC_AUTO, err);
    if (status == WM_OK && game && !check.path[0])
        status = wm_fail(err, WM_ERR_ARGUMENT, "checking a model in a game needs its game path");
    if (status == WM_OK)
        status = wm_findings_create(&check.findings, err);
    if (status == WM_OK) {
        if (engine == WM_ENGINE_ANY && game && game->engine == WM_ENGINE_Q3 && model->format == WM_FORMAT_MD3)
            engine = WM_ENGINE_Q3; /* what the Wolfenstein games ask of it is of no interest there */
        check.engines = engine == WM_ENGINE_ANY ? formats[model->format].made_for : 1u << engine;
        apply_rules(&check);
    }
    status = wm_lookup_end(&check.lookup, status, err);
    return wm_findings_deliver(status, check.findings, findings, err);
}
