// What this imaginary CAD program offers its plugins. It knows nothing of Plumbray.
#ifndef PLUGIN_API_HPP
#define PLUGIN_API_HPP

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define PLUGIN_EXPORT __declspec(dllexport)
#else
#define PLUGIN_EXPORT __attribute__((visibility("default")))
#endif

struct CadVertex {
    uint32_t colour;
    double x, y, z;
};

// A shape that many objects can share. The host counts changes to it.
struct CadShape {
    uint64_t id, version;
    const CadVertex *vertices;
    size_t vertex_count;
    const int *corners;
    size_t corner_count;
};

struct CadObject {
    uint64_t id;
    const CadShape *shape;
    double x, y, z;
};

struct CadHeadroom {
    uint64_t object; // 0 under open sky
    double distance;
};

// A plugin exports `open_plugin`, which returns these. Each returns an error message, or null.
struct CadPlugin {
    const char *(*object_changed)(const CadObject *object);
    const char *(*object_deleted)(uint64_t id);
    const char *(*headroom)(double x, double y, double z, CadHeadroom *result);
    // Called last, before the plugin is unloaded.
    void (*close)();
};

using OpenPlugin = CadPlugin (*)();

#endif
