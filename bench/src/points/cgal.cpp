// CGAL behind a few C functions. Distances use plain doubles, its fastest kernel; inside tests use the
// exact predicates that Side_of_triangle_mesh asks for.
#include <CGAL/version.h>

#include <CGAL/AABB_tree.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/polygon_soup_to_polygon_mesh.h>
#include <CGAL/Side_of_triangle_mesh.h>
#include <CGAL/Simple_cartesian.h>
#include <CGAL/Surface_mesh.h>
#if CGAL_VERSION_MAJOR >= 6
#include <CGAL/AABB_traits_3.h>
#include <CGAL/AABB_triangle_primitive_3.h>
#else
#include <CGAL/AABB_traits.h>
#include <CGAL/AABB_triangle_primitive.h>
#define AABB_traits_3 AABB_traits
#define AABB_triangle_primitive_3 AABB_triangle_primitive
#endif

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

using Plain = CGAL::Simple_cartesian<double>;
using Exact = CGAL::Exact_predicates_inexact_constructions_kernel;
using Triple = std::array<double, 3>;
using Corners = std::array<uint32_t, 3>;

struct Soup {
    using Triangles = std::vector<Plain::Triangle_3>;
    Triangles triangles;
    CGAL::AABB_tree<CGAL::AABB_traits_3<Plain, CGAL::AABB_triangle_primitive_3<Plain, Triangles::iterator>>> tree;
};

struct Solid {
    using Mesh = CGAL::Surface_mesh<Exact::Point_3>;
    using Side = CGAL::Side_of_triangle_mesh<Mesh, Exact>;
    Mesh mesh;
    std::unique_ptr<Side> side;
};

template <class Kernel> static typename Kernel::Point_3 point(const Triple &at) { return {at[0], at[1], at[2]}; }

extern "C" {

Soup *cgal_soup_create(const Triple *positions, const Corners *triangles, size_t count) {
    Soup *soup = new Soup;
    for (size_t i = 0; i < count; i++) {
        auto corner = [&](size_t k) { return point<Plain>(positions[triangles[i][k]]); };
        const Plain::Triangle_3 triangle(corner(0), corner(1), corner(2));
        if (!triangle.is_degenerate()) soup->triangles.push_back(triangle);
    }
    soup->tree.insert(soup->triangles.begin(), soup->triangles.end());
    soup->tree.build();
    soup->tree.accelerate_distance_queries();
    return soup;
}

void cgal_soup_nearest(const Soup *soup, const Triple *points, size_t count, double *distances) {
    for (size_t i = 0; i < count; i++) {
        const Plain::Point_3 from = point<Plain>(points[i]);
        distances[i] = std::sqrt(CGAL::squared_distance(from, soup->tree.closest_point_and_primitive(from).first));
    }
}

void cgal_soup_destroy(Soup *soup) { delete soup; }

Solid *cgal_solid_create(const Triple *positions, const Corners *triangles, size_t count) {
    std::map<Triple, size_t> numbers;
    std::vector<Exact::Point_3> points;
    std::vector<std::array<size_t, 3>> faces(count);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 3; k++) {
            const auto [entry, is_new] = numbers.emplace(positions[triangles[i][k]], points.size());
            if (is_new) points.push_back(point<Exact>(entry->first));
            faces[i][k] = entry->second;
        }
        if (CGAL::collinear(points[faces[i][0]], points[faces[i][1]], points[faces[i][2]])) return nullptr;
    }
    if (!CGAL::Polygon_mesh_processing::is_polygon_soup_a_polygon_mesh(faces)) return nullptr;
    auto solid = std::make_unique<Solid>();
    CGAL::Polygon_mesh_processing::polygon_soup_to_polygon_mesh(points, faces, solid->mesh);
    if (!CGAL::is_closed(solid->mesh)) return nullptr;
    solid->side = std::make_unique<Solid::Side>(solid->mesh);
    return solid.release();
}

void cgal_solid_contains(const Solid *solid, const Triple *points, size_t count, uint8_t *answers) {
    for (size_t i = 0; i < count; i++) {
        const CGAL::Bounded_side side = (*solid->side)(point<Exact>(points[i]));
        answers[i] = side == CGAL::ON_BOUNDARY ? 2 : side == CGAL::ON_BOUNDED_SIDE;
    }
}

void cgal_solid_destroy(Solid *solid) { delete solid; }
}
