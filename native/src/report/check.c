/* Checking a model for an engine: which engines, and how a finding reads. The rules are in check_*.c. */
#include "report/check.h"

#include <stdio.h>
#include <string.h>

static const char *const remedies[] = {
    [WM_FORMAT_MD3] = "convert it to a format that it reads",
    [WM_FORMAT_MDC] = "convert it to MD3",
    [WM_FORMAT_MDS] = "convert it to MD3",
    [WM_FORMAT_MDM] = "convert it to MDS for RTCW, or to MD3",
    [WM_FORMAT_MDX] = "convert the MDM that it poses",
    [WM_FORMAT_TAG] = "leave it out",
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
    char names[256] = "";
    for (wm_engine engine = 0; engine < wm_engine_count(); engine++)
        if (where & 1u << engine)
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", names[0] ? ", " : "",
                     wm_engine_name(engine));
    wm_findings_add(check->findings, WM_SEVERITY_WARNING, rule, "only in %s: %s", names, sentence.message);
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
        wm_check_report(check, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "extension",
                        "the file holds %s data, which the game does not look for under this extension; end its name "
                        "in .%s",
                        wm_format_title(format), extension);
    else if (format == WM_FORMAT_MD3 && named == WM_FORMAT_MDC)
        wm_check_report(
            check, WM_SEVERITY_WARNING, ~wm_engines_reading(WM_FORMAT_MDC), "extension",
            "the file holds MD3 data, but the game never tries .mdc in place of .md3; end its name in .md3");
    else if (wm_format_is_skeletal(format) && strcmp(dot + 1, extension) != 0)
        wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "extension",
                        "the game knows a skeletal model by a lower-case .%s in the name that it is asked for; spell "
                        "the extension that way",
                        extension);

    if (dot && strchr(check->path, '.') != dot)
        wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "path-dot",
                        "the game cuts a path at its first dot when it looks for related files, and \"%s\" has more "
                        "than one; rename it",
                        check->path);
    if (strlen(check->path) > WM_LONGEST_GAME_NAME)
        wm_check_report(check, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "path-length",
                        "the game path \"%s\" has %zu characters, and the game loads no model past %d; shorten it",
                        check->path, strlen(check->path), WM_LONGEST_GAME_NAME);
}

static void apply_rules(wm_check *check)
{
    const wm_model *model = check->model;
    if (!(check->engines & wm_engines_reading(model->format))) {
        wm_check_report(check, WM_SEVERITY_ERROR, WM_EVERY_ENGINE, "format", "this engine cannot read %s; %s",
                        wm_format_title(model->format), remedies[model->format]);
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
        wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "side-file", "%s", check->lookup.warnings.text[w]);
    for (uint32_t w = 0; w < model->warnings.count; w++)
        wm_check_report(check, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "oddity", "%s", model->warnings.text[w]);
}

static wm_engines engines_to_check(wm_engine named, const wm_game *game, wm_format format)
{
    if (named != WM_ENGINE_ANY)
        return 1u << named;
    /* What the Wolfenstein games ask of a model is of no interest in a game that reads nothing but its format. */
    if (game && wm_rules_of(game->engine)->formats == 1u << format)
        return 1u << game->engine;
    return wm_engines_using(format);
}

wm_status wm_model_check_among(const wm_model *model, wm_engine engine, wm_engines possible, wm_game *game,
                               const char *path, uint32_t flags, wm_findings **findings, wm_error *err)
{
    wm_check check = {.model = model,
                      .named_engine = engine,
                      .game = game,
                      .path = path ? path : "",
                      .flags = flags,
                      .textures = game && flags & WM_CHECK_TEXTURES,
                      .lookup.game = game};
    wm_status status = wm_require_choices(model->format, engine, WM_MDC_AUTO, err);
    if (status == WM_OK && game && !check.path[0])
        status = wm_fail(err, WM_ERR_ARGUMENT, "checking a model in a game needs its game path");
    if (status == WM_OK)
        status = wm_findings_create(&check.findings, err);
    if (status == WM_OK) {
        wm_engines usual = engines_to_check(engine, game, model->format);
        check.engines = usual & ~possible ? possible : usual;
        apply_rules(&check);
    }
    status = wm_lookup_end(&check.lookup, status, err);
    return wm_findings_deliver(status, check.findings, findings, err);
}

wm_status wm_model_check(const wm_model *model, wm_engine engine, wm_game *game, const char *path, uint32_t flags,
                         wm_findings **findings, wm_error *err)
{
    return wm_model_check_among(model, engine, WM_EVERY_ENGINE, game, path, flags, findings, err);
}
