#include "game/files/archive_names.h"

#include <string.h>

/* The engines compare these prefixes with their letter case. */
static bool has_prefix(const char *name, const char *prefix)
{
    return prefix && strncmp(name, prefix, strlen(prefix)) == 0;
}

const char *wm_refused_archive_prefix(const wm_engine_rules *rules, const char *name)
{
    if (rules->own_archive_prefix && has_prefix(name, WM_SORTED_LAST))
        return WM_SORTED_LAST;
    return has_prefix(name, rules->skipped_archive_prefix) ? rules->skipped_archive_prefix : NULL;
}

static int sorted_letter(const wm_engine_rules *rules, const char *name, size_t at)
{
    bool is_own = has_prefix(name, rules->own_archive_prefix) || has_prefix(name, rules->skipped_archive_prefix);
    unsigned char letter = (unsigned char)(is_own && at < strlen(WM_SORTED_LAST) ? WM_SORTED_LAST : name)[at];
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

int wm_compare_archive_names(const wm_engine_rules *rules, const char *a, const char *b)
{
    size_t at = 0;
    while (a[at] && sorted_letter(rules, a, at) == sorted_letter(rules, b, at))
        at++;
    int order = sorted_letter(rules, a, at) - sorted_letter(rules, b, at);
    return order ? order : strcmp(a, b);
}
