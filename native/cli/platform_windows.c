#include "platform.h"

#ifdef _WIN32

#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

static SRWLOCK lock = SRWLOCK_INIT;

int _dowildcard = -1; /* The shell of Windows leaves *.md3 for the C runtime to expand. */

static char *to_utf8(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

static bool to_utf16(const char *path, wchar_t wide[PATH_SIZE])
{
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, PATH_SIZE) > 0;
}

/* The arguments of main would have lost whatever the system's code page cannot spell. */
int wmain(int count, wchar_t **wide)
{
    char **arguments = calloc((size_t)count + 1, sizeof *arguments);
    for (int i = 0; i < count; i++)
        if (!arguments || !(arguments[i] = to_utf8(wide[i])))
            return EXIT_FAILURE;
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    int status = run_wolfmodel(arguments + (count > 0));
    fflush(stderr);
    SetConsoleOutputCP(code_page);
    return status;
}

bool platform_stderr_is_terminal(void)
{
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

path_facts platform_inspect(const char *path)
{
    wchar_t wide[PATH_SIZE];
    DWORD attributes = to_utf16(path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return (path_facts){0};
    BY_HANDLE_FILE_INFORMATION target = {0};
    HANDLE file = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file != INVALID_HANDLE_VALUE) {
        GetFileInformationByHandle(file, &target);
        CloseHandle(file);
    }
    /* A folder that a cloud drive keeps is a reparse point too, but no link. */
    WIN32_FIND_DATAW entry = {0};
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT)
        FindClose(FindFirstFileW(wide, &entry));
    return (path_facts){.exists = true,
                        .is_folder = attributes & FILE_ATTRIBUTE_DIRECTORY,
                        .is_link = IsReparseTagNameSurrogate(entry.dwReserved0),
                        .size = (uint64_t)target.nFileSizeHigh << 32 | target.nFileSizeLow,
                        .device = target.dwVolumeSerialNumber,
                        .number = (uint64_t)target.nFileIndexHigh << 32 | target.nFileIndexLow};
}

void platform_make_folder(const char *path)
{
    wchar_t wide[PATH_SIZE];
    if (to_utf16(path, wide))
        CreateDirectoryW(wide, NULL);
}

bool platform_list(const char *folder, void (*visit)(void *context, const char *name), void *context)
{
    char text[PATH_SIZE];
    wchar_t pattern[PATH_SIZE];
    snprintf(text, sizeof text, "%s\\*", folder);
    WIN32_FIND_DATAW entry;
    HANDLE entries = to_utf16(text, pattern) ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    if (entries == INVALID_HANDLE_VALUE)
        return false;
    do {
        WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, text, sizeof text, NULL, NULL);
        visit(context, text);
    } while (FindNextFileW(entries, &entry));
    return FindClose(entries);
}

static DWORD WINAPI run_task(void *work)
{
    ((task *)work)->run(((task *)work)->context);
    return 0;
}

void platform_run_on_every_core(task work, size_t most)
{
    HANDLE threads[MAX_THREADS];
    SYSTEM_INFO machine;
    GetSystemInfo(&machine);
    size_t count = 0;
    while (count + 1 < machine.dwNumberOfProcessors && count + 1 < most && count < MAX_THREADS &&
           (threads[count] = CreateThread(NULL, 0, run_task, &work, 0, NULL)))
        count++;
    work.run(work.context);
    while (count > 0) {
        WaitForSingleObject(threads[--count], INFINITE);
        CloseHandle(threads[count]);
    }
}

void platform_lock(void)
{
    AcquireSRWLockExclusive(&lock);
}

void platform_unlock(void)
{
    ReleaseSRWLockExclusive(&lock);
}

#endif
