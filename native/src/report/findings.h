/* The list that a comparison or a check fills. */
#ifndef WM_FINDINGS_H
#define WM_FINDINGS_H

#include "base/arena.h"
#include "base/error.h"
#include "wolfmodel.h"

typedef struct wm_finding {
    wm_severity severity;
    const char *rule, *message;
    const char *file; /* This is NULL unless the finding is about one file of a mod. */
} wm_finding;

struct wm_findings {
    wm_arena arena;
    uint32_t count;
    wm_finding *items;
};

wm_status wm_findings_create(wm_findings **findings, wm_error *err);
/* `rule` is a literal. A failure shows in wm_findings_deliver. */
void wm_findings_add(wm_findings *findings, wm_severity severity, const char *rule, const char *format, ...)
    WM_PRINTF(4);
uint32_t wm_findings_count_of(const wm_findings *findings, wm_severity severity);
/* Ends a function that makes findings: hands them over if they are whole, and frees them otherwise. */
wm_status wm_findings_deliver(wm_status status, wm_findings *made, wm_findings **findings, wm_error *err);

#endif
