#include "base/system.h"

#ifdef _WIN32

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

typedef struct wide_path {
    wchar_t text[WM_PATH_SIZE];
} wide_path;

/* A path that cannot be converted becomes the empty one, which every call refuses. */
static wide_path widen(const char *path)
{
    wide_path wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide.text, WM_PATH_SIZE))
        wide.text[0] = 0;
    return wide;
}

static bool narrow(const wchar_t *wide, char path[WM_PATH_SIZE])
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, WM_PATH_SIZE, NULL, NULL) > 0;
}

wm_path_kind wm_system_inspect(const char *path, uint64_t *size)
{
    WIN32_FILE_ATTRIBUTE_DATA facts;
    if (!GetFileAttributesExW(widen(path).text, GetFileExInfoStandard, &facts)) {
        errno = GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
        return WM_PATH_MISSING;
    }
    if (size)
        *size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    return facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? WM_PATH_FOLDER : WM_PATH_FILE;
}

FILE *wm_system_open(const char *path)
{
    return _wfopen(widen(path).text, L"rb");
}

FILE *wm_system_create(const char *path, const char *like)
{
    (void)like; /* Permissions come from the folder. */
    int handle = _wopen(widen(path).text, _O_CREAT | _O_EXCL | _O_WRONLY | _O_BINARY, _S_IREAD | _S_IWRITE);
    FILE *file = handle < 0 ? NULL : _fdopen(handle, "wb");
    if (!file && handle >= 0)
        _close(handle);
    return file;
}

bool wm_system_flush(FILE *file)
{
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

bool wm_system_is_read_only(const char *path)
{
    return _waccess(widen(path).text, 2) != 0;
}

bool wm_system_resolve(const char *path, char resolved[WM_PATH_SIZE])
{
    wide_path full;
    return wm_system_inspect(path, NULL) != WM_PATH_MISSING && _wfullpath(full.text, widen(path).text, WM_PATH_SIZE) &&
           narrow(full.text, resolved);
}

bool wm_system_replace(const char *from, const char *to)
{
    if (MoveFileExW(widen(from).text, widen(to).text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return true;
    errno = EACCES;
    return false;
}

bool wm_system_remove(const char *path)
{
    return _wremove(widen(path).text) == 0;
}

bool wm_system_make_folder(const char *path)
{
    return _wmkdir(widen(path).text) == 0;
}

bool wm_system_remove_folder(const char *path)
{
    return _wrmdir(widen(path).text) == 0;
}

FILE *wm_system_update(const char *path)
{
    return _wfopen(widen(path).text, L"r+b");
}

bool wm_system_list(const char *folder, bool (*visit)(void *context, const char *name), void *context)
{
    char text[WM_PATH_SIZE];
    snprintf(text, sizeof text, "%s\\*", folder);
    struct _wfinddata64_t entry;
    intptr_t listing = _wfindfirst64(widen(text).text, &entry);
    if (listing == -1)
        return false;
    do {
        if (narrow(entry.name, text) && strcmp(text, ".") != 0 && strcmp(text, "..") != 0 && !visit(context, text))
            break;
    } while (_wfindnext64(listing, &entry) == 0);
    _findclose(listing);
    return true;
}

/* Windows cannot lock a folder. The lock is a file that only one can open, and that the system deletes on closing. */
bool wm_system_try_lock(const char *folder, wm_folder_lock *lock)
{
    char path[WM_PATH_SIZE];
    snprintf(path, sizeof path, "%swolfmodel.lock", folder);
    HANDLE file = CreateFileW(widen(path).text, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    *lock = file == INVALID_HANDLE_VALUE ? WM_NO_LOCK : (wm_folder_lock)file;
    if (*lock != WM_NO_LOCK)
        return true;
    /* Access is denied while the last holder's file is being deleted. */
    DWORD error = GetLastError();
    return error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED && error != ERROR_DELETE_PENDING;
}

void wm_system_unlock(wm_folder_lock lock)
{
    if (lock != WM_NO_LOCK)
        CloseHandle((HANDLE)lock);
}

void wm_system_sleep(unsigned milliseconds)
{
    Sleep(milliseconds);
}

#endif
