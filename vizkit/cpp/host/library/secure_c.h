// securec's bounds-checked copies. One that does not fit returns a code and wipes its destination.
#pragma once

using errno_t = int;
#define EOK 0
#define EINVAL_AND_RESET 150
#define ERANGE_AND_RESET 162
#define EOVERLAP_AND_RESET 182
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL
#define SECUREC_STRING_MAX_LEN 0x7fffffffUL

extern "C" {
errno_t memset_s(void* to, size_t room, int byte, size_t count);
errno_t memcpy_s(void* to, size_t room, const void* from, size_t count);
errno_t memmove_s(void* to, size_t room, const void* from, size_t count);
errno_t strcpy_s(char* to, size_t room, const char* from);
errno_t strncpy_s(char* to, size_t room, const char* from, size_t count);
errno_t strcat_s(char* to, size_t room, const char* from);
errno_t strncat_s(char* to, size_t room, const char* from, size_t count);
char* strtok_s(char* text, const char* separators, char** rest);
int sprintf_s(char* to, size_t room, const char* format, ...);
int vsprintf_s(char* to, size_t room, const char* format, va_list values);
int snprintf_s(char* to, size_t room, size_t count, const char* format, ...);
int vsnprintf_s(char* to, size_t room, size_t count, const char* format, va_list values);
int snprintf_truncated_s(char* to, size_t room, const char* format, ...);
int vsnprintf_truncated_s(char* to, size_t room, const char* format, va_list values);
}
