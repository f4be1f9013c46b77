#include "editor/retarget/stays.h"

#include <string.h>

void wm_stays_add(const wm_stays *stays, uint32_t frame, wm_vec3 slip, wm_vec3 slide, bool is_meant)
{
    wm_hold *now = &stays->holds[frame];
    wm_hold *before = now - 1;
    now->continues = now->is_held = before->is_held = true;
    now->step = wm_length(slip);
    now->slip = is_meant ? before->slip : wm_add(before->slip, slip);
    now->correction = wm_subtract(before->correction, is_meant ? wm_subtract(slide, slip) : slide);
}

bool wm_stays_next(const wm_stays *stays, wm_frames *stay)
{
    stay->first = stay->end;
    while (stay->first < stays->count && !stays->holds[stay->first].is_held)
        stay->first++;
    stay->end = stay->first + 1;
    while (stay->end < stays->count && stays->holds[stay->end].continues)
        stay->end++;
    return stay->first < stays->count;
}

void wm_stays_move(const wm_stays *stays, wm_frames stay, wm_vec3 by)
{
    for (uint32_t f = stay.first; f < stay.end; f++)
        stays->holds[f].correction = wm_add(stays->holds[f].correction, by);
}

void wm_stays_drop_glides(const wm_stays *stays, float most)
{
    for (wm_frames stay = {0}; wm_stays_next(stays, &stay);) {
        uint32_t step_count = stay.end - stay.first - 1;
        float path = 0;
        for (uint32_t f = stay.first + 1; f < stay.end; f++)
            path += stays->holds[f].step;
        if (step_count >= stays->easing && path > most * (float)step_count)
            memset(stays->holds + stay.first, 0, (step_count + 1) * sizeof *stays->holds);
    }
}

void wm_stays_settle(const wm_stays *stays, float leash)
{
    wm_hold *holds = stays->holds;
    for (wm_frames stay = {0}; wm_stays_next(stays, &stay);) {
        float each = 1 / (float)(stay.end - stay.first);
        wm_vec3 mean_slip = {0};
        for (uint32_t f = stay.first; f < stay.end; f++)
            mean_slip = wm_add(mean_slip, wm_scale(holds[f].slip, each));
        wm_vec3 mean = {0};
        for (uint32_t f = stay.first; f < stay.end; f++) {
            wm_vec3 slip = wm_subtract(holds[f].slip, mean_slip);
            wm_vec3 meant = wm_scale(wm_normalise(slip), wm_max(wm_length(slip) - leash, 0));
            holds[f].correction = wm_add(holds[f].correction, meant);
            mean = wm_add(mean, wm_scale(holds[f].correction, each));
        }
        wm_stays_move(stays, stay, wm_scale(mean, -1));
    }
}

wm_frames wm_stays_around(const wm_stays *stays, uint32_t frame)
{
    uint32_t first = frame > stays->easing ? frame - stays->easing : 0;
    return (wm_frames){first, frame + stays->easing < stays->count ? frame + stays->easing + 1 : stays->count};
}

float wm_stays_nearness(const wm_stays *stays, uint32_t a, uint32_t b)
{
    return 1 - fabsf((float)a - (float)b) / (float)(stays->easing + 1);
}

void wm_stays_ease(const wm_stays *stays)
{
    wm_hold *holds = stays->holds;
    for (uint32_t f = 0; f < stays->count; f++) {
        wm_frames around = wm_stays_around(stays, f);
        holds[f].weight = 0;
        for (uint32_t other = around.first; other < around.end; other++)
            if (holds[other].is_held && wm_stays_nearness(stays, f, other) > holds[f].weight) {
                holds[f].weight = wm_stays_nearness(stays, f, other);
                if (!holds[f].is_held)
                    holds[f].correction = holds[other].correction;
            }
    }
}
