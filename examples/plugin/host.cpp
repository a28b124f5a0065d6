// A stand-in for a CAD program: loads the plugin named on its command line, edits a model, and unloads it.
#include "plugin_api.hpp"

#include <cstdio>
// Like any C++ host it has the C++ runtime loaded. A plugin that brings it in can never be unloaded.
#include <iostream>

#ifdef _WIN32
#include <windows.h>
static HMODULE load(const char *path) { return LoadLibraryA(path); }
static void *find(HMODULE module, const char *name) {
    return reinterpret_cast<void *>(GetProcAddress(module, name));
}
static void unload(HMODULE module) { FreeLibrary(module); }
static bool is_loaded(const char *path) { return GetModuleHandleA(path) != nullptr; }
#else
#include <dlfcn.h>
static void *load(const char *path) { return dlopen(path, RTLD_NOW); }
static void *find(void *module, const char *name) { return dlsym(module, name); }
static void unload(void *module) { dlclose(module); }
static bool is_loaded(const char *path) { return dlopen(path, RTLD_NOW | RTLD_NOLOAD) != nullptr; }
#endif

static void report(const CadPlugin &plugin, const char *step, const char *error) {
    CadHeadroom above{};
    if (!error) error = plugin.headroom(1, 1, 0, &above);
    if (error)
        std::printf("%s: refused: %s\n", step, error);
    else if (above.object == 0)
        std::printf("%s: open sky\n", step);
    else
        std::printf("%s: %g m to object %u\n", step, above.distance, static_cast<unsigned>(above.object));
}

static void edit_a_model(const CadPlugin &plugin) {
    CadVertex vertices[] = {{0, 0, 0, 0}, {0, 4, 0, 0}, {0, 4, 4, 0}, {0, 0, 4, 0}};
    int corners[] = {0, 1, 2, 0, 2, 3};
    CadShape panel{1, 0, vertices, 4, corners, 6};
    const CadObject ceiling{101, &panel, 0, 0, 3}, bulkhead{102, &panel, 0, 0, 2.25};

    report(plugin, "add a ceiling", plugin.object_changed(&ceiling));
    report(plugin, "add a bulkhead", plugin.object_changed(&bulkhead));

    for (CadVertex &vertex : vertices) vertex.z += 0.5;
    ++panel.version;
    report(plugin, "raise their shape", plugin.object_changed(&ceiling));

    corners[5] = 40;
    ++panel.version;
    report(plugin, "break their shape", plugin.object_changed(&ceiling));

    report(plugin, "delete the bulkhead", plugin.object_deleted(bulkhead.id));
    report(plugin, "delete the ceiling", plugin.object_deleted(ceiling.id));
}

int main(int argc, char **argv) {
    if (argc != 2) {
        std::cerr << "usage: host PLUGIN\n";
        return 2;
    }
    // Twice, as when a user reloads a plugin.
    for (int round = 0; round < 2; ++round) {
        const auto module = load(argv[1]);
        const auto open_plugin = module ? reinterpret_cast<OpenPlugin>(find(module, "open_plugin")) : nullptr;
        if (!open_plugin) {
            std::cerr << "cannot load " << argv[1] << ", or the Plumbray library that it needs\n";
            return 1;
        }
        const CadPlugin plugin = open_plugin();
        edit_a_model(plugin);
        plugin.close();
        unload(module);
        std::puts(is_loaded(argv[1]) ? "still loaded" : "unloaded");
    }
}
