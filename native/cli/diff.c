/* wolfmodel diff */
#include "commands.h"
#include "input.h"
#include "print.h"

static bool compare(const input *a, const input *b, float tolerance)
{
    static const struct {
        const char *name, *unit;
    } rows[WM_MEASURE_COUNT] = {{"position", " units"},
                                {"normal", " degrees"},
                                {"UV", ""},
                                {"tag position", " units"},
                                {"tag angle", " degrees"}};
    float largest[WM_MEASURE_COUNT], tolerances[WM_MEASURE_COUNT];
    wm_findings *findings;
    wm_error err;
    if (!succeeded(
            wm_model_compare(a->model, b->model, tolerance, largest, tolerances, WM_MEASURE_COUNT, &findings, &err),
            &err, NULL))
        return false;

    print_skeleton(a);
    print_skeleton(b);
    print_line("%-12s  %12s  %12s", "", "Largest", "Tolerance");
    for (int m = 0; m < WM_MEASURE_COUNT; m++)
        print_line("%-12s  %12.6f  %12.6f%s", rows[m].name, largest[m], tolerances[m], rows[m].unit);
    bool same = true;
    for (uint32_t f = 0; f < wm_findings_count(findings); f++) {
        bool differs = wm_finding_severity(findings, f) == WM_SEVERITY_ERROR;
        print_line("%s: %s", differs ? "difference" : "note", wm_finding_message(findings, f));
        same &= !differs;
    }
    print_line("%s and %s %s", a->path, b->path, same ? "are the same within the tolerance" : "differ");
    wm_findings_free(findings);
    return same;
}

int run_diff(const options *chosen)
{
    input inputs[2];
    bool opened = true;
    for (int i = 0; i < 2; i++) {
        wm_error err;
        opened &=
            succeeded(input_open(chosen->operands.words[i], chosen, SKELETON_NEEDED, &inputs[i], &err), &err, NULL);
    }
    bool same = opened && compare(&inputs[0], &inputs[1], chosen->tolerance);
    input_close(&inputs[0]);
    input_close(&inputs[1]);
    return same ? STATUS_FINE : STATUS_FAILED;
}
