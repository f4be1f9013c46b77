#include "report/findings.h"

#include "base/json.h"

#include <stdlib.h>

wm_status wm_findings_create(wm_findings **findings, wm_error *err)
{
    *findings = calloc(1, sizeof **findings);
    return *findings ? WM_OK : wm_out_of_memory(err);
}

void wm_findings_add(wm_findings *findings, wm_severity severity, const char *rule, const char *format, ...)
{
    wm_error sentence;
    va_list arguments;
    va_start(arguments, format);
    wm_fail_with(&sentence, WM_OK, format, arguments);
    va_end(arguments);

    const char *message = wm_arena_string(&findings->arena, sentence.message);
    wm_finding *items = wm_arena_grow(&findings->arena, findings->items, findings->count, sizeof *items);
    if (findings->arena.failed)
        return;
    findings->items = items;
    items[findings->count++] = (wm_finding){severity, rule, message, NULL};
}

uint32_t wm_findings_count_of(const wm_findings *findings, wm_severity severity)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < findings->count; i++)
        count += findings->items[i].severity == severity;
    return count;
}

wm_status wm_findings_deliver(wm_status status, wm_findings *made, wm_findings **findings, wm_error *err)
{
    if (status == WM_OK && made->arena.failed)
        status = wm_out_of_memory(err);
    if (status != WM_OK)
        wm_findings_free(made);
    *findings = status == WM_OK ? made : NULL;
    return status;
}

wm_status wm_findings_of_failure(const wm_error *failure, wm_findings **findings, wm_error *err)
{
    wm_findings *made;
    wm_status status = wm_findings_create(&made, err);
    if (status == WM_OK)
        wm_findings_add(made, WM_SEVERITY_ERROR, "unreadable", "%s", failure->message);
    return wm_findings_deliver(status, made, findings, err);
}

void wm_findings_free(wm_findings *findings)
{
    if (findings)
        wm_arena_free(&findings->arena);
    free(findings);
}

uint32_t wm_findings_count(const wm_findings *findings)
{
    return findings->count;
}

wm_severity wm_finding_severity(const wm_findings *findings, uint32_t finding)
{
    return finding < findings->count ? findings->items[finding].severity : 0;
}

const char *wm_finding_rule(const wm_findings *findings, uint32_t finding)
{
    return finding < findings->count ? findings->items[finding].rule : "";
}

const char *wm_finding_message(const wm_findings *findings, uint32_t finding)
{
    return finding < findings->count ? findings->items[finding].message : "";
}

const char *wm_finding_file(const wm_findings *findings, uint32_t finding)
{
    return finding < findings->count && findings->items[finding].file ? findings->items[finding].file : "";
}

wm_status wm_findings_json(const wm_findings *findings, const char *path, wm_buffer **json, wm_error *err)
{
    wm_json out = {0};
    wm_json_node *root = wm_json_object(&out, NULL, NULL);
    wm_json_text(&out, root, "file", path);
    wm_json_integer(&out, root, "errors", wm_findings_count_of(findings, WM_SEVERITY_ERROR));
    wm_json_integer(&out, root, "warnings", wm_findings_count_of(findings, WM_SEVERITY_WARNING));
    wm_json_node *list = wm_json_array(&out, root, "findings");
    for (uint32_t i = 0; i < findings->count; i++) {
        const wm_finding *finding = &findings->items[i];
        wm_json_node *item = wm_json_object(&out, list, NULL);
        wm_json_text(&out, item, "severity", finding->severity == WM_SEVERITY_ERROR ? "error" : "warning");
        wm_json_text(&out, item, "rule", finding->rule);
        wm_json_text(&out, item, "message", finding->message);
        if (finding->file)
            wm_json_text(&out, item, "path", finding->file);
    }
    return wm_json_finish(&out, json, err);
}
