/* Modules and threads, on Windows and elsewhere. */
#ifndef PLATFORM_H
#define PLATFORM_H

#ifdef _WIN32
#include <windows.h>
typedef HANDLE thread;
#define THREAD_BODY(name) static DWORD WINAPI name(void *argument)
#define start_thread(out, body, argument) ((*(out) = CreateThread(NULL, 0, body, argument, 0, NULL)) != NULL)
#define join_thread(it) (WaitForSingleObject(it, INFINITE) == WAIT_OBJECT_0 && CloseHandle(it))
#define load_module LoadLibraryA
#define find_symbol GetProcAddress
#define unload_module FreeLibrary
#else
#include <dlfcn.h>
#include <pthread.h>
typedef pthread_t thread;
#define THREAD_BODY(name) static void *name(void *argument)
#define start_thread(out, body, argument) (pthread_create(out, NULL, body, argument) == 0)
#define join_thread(it) (pthread_join(it, NULL) == 0)
#define load_module(path) dlopen(path, RTLD_NOW)
#define find_symbol dlsym
#define unload_module(module) (dlclose(module) == 0)
#endif
#endif
