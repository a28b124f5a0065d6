#include "harness.hpp"

TEST(a_single_ray_gives_an_optional_hit) {
    const Scene scene = storeys(3);
    const Hit hit = scene.raycast(upward).value();
    EXPECT(hit.t == 1 && hit.element == 1 && hit.category == 10 && hit.point == Vec3{0.75, 0.25, 1});
    EXPECT(hits_back(hit) && !hits_front(hit));
    EXPECT(!scene.raycast(astray));
    EXPECT(scene.raycast_any(upward) && !scene.raycast_any(astray));
}

TEST(a_segment_ends_at_its_second_point) {
    const Scene scene = storeys(1);
    EXPECT(scene.raycast(segment({0.5, 0.25, 5}, {0.5, 0.25, 1})).value().t == 1);
    EXPECT(!scene.raycast(segment({0.5, 0.25, 5}, {0.5, 0.25, 1.5})));
}

TEST(a_single_ray_allocates_nothing) {
    const Scene scene = storeys(3);
    const size_t before = allocations;
    const bool hit = scene.raycast(upward) && scene.raycast_any(upward);
    const size_t after = allocations;
    EXPECT(hit && after == before);
}

TEST(a_batch_has_an_entry_for_each_ray) {
    const Scene scene = storeys(3);
    const Ray rays[] = {astray, upward};
    const std::vector<Hit> hits = scene.raycast(rays);
    EXPECT(hits.size() == 2 && !found(hits[0]) && found(hits[1]) && hits[1].t == 1);
    EXPECT(scene.raycast_any(rays) == std::vector<Answer>{Answer::no, Answer::yes});
    Hit mine[2];
    scene.raycast_into(rays, mine);
    EXPECT(mine[1].t == 1);
    EXPECT_ERROR(PLUMB_ERROR_INVALID_ARGUMENT, "hits has 1 entries", scene.raycast_into(rays, {mine, 1}));
}

TEST(an_empty_batch_is_answered) {
    const Scene scene = storeys(1);
    const std::vector<Ray> rays;
    EXPECT(scene.raycast(rays).empty() && scene.raycast_any(rays).empty());
    EXPECT(scene.raycast_all(rays).size() == 0);
}

TEST(all_hits_come_back_however_many) {
    for (int count : {0, 3, 200}) {
        const Scene scene = storeys(count);
        const std::vector<Hit> hits = scene.raycast_all(upward);
        EXPECT(hits.size() == static_cast<size_t>(count));
        double level = 0;
        for (const Hit &hit : hits) EXPECT(hit.t == ++level);

        const Ray rays[] = {upward, astray, upward};
        const Lists<Hit> lists = scene.raycast_all(rays);
        EXPECT(lists.size() == 3 && lists.items.size() == 2 * hits.size());
        EXPECT(lists[0].size() == hits.size() && lists[1].empty() && lists[2].size() == hits.size());
    }
}

TEST(all_hits_survive_a_scene_that_grows_between_passes) {
    Scene scene = storeys(100);
    const Mesh roof(square(500));
    int added = 0;
    QueryOptions options;
    options.progress = [&](double) {
        if (added == 0) scene.add(roof, {static_cast<uint64_t>(1000 + ++added)});
        return true;
    };
    EXPECT(scene.raycast_all(upward, options).size() == 101);
}

TEST(a_bad_ray_throws_unless_a_batch_may_mark_it) {
    const Scene scene = storeys(100);
    const Ray rays[] = {upward, directionless};
    EXPECT_ERROR(PLUMB_ERROR_INVALID_QUERY, "ray", scene.raycast(rays));
    EXPECT_ERROR(PLUMB_ERROR_INVALID_QUERY, "ray", scene.raycast_all(rays));
    QueryOptions options;
    options.mark_invalid = true;
    const std::vector<Hit> hits = scene.raycast(rays, options);
    EXPECT(found(hits[0]) && !invalid(hits[0]) && invalid(hits[1]));
    EXPECT(scene.raycast_any(rays, options) == std::vector<Answer>{Answer::yes, Answer::invalid});
    EXPECT(scene.raycast_all(rays, options)[0].size() == 100);
    EXPECT_ERROR(PLUMB_ERROR_INVALID_QUERY, "ray", scene.raycast(directionless, options));
    EXPECT_ERROR(PLUMB_ERROR_INVALID_QUERY, "ray", scene.raycast_any(directionless, options));
    EXPECT_ERROR(PLUMB_ERROR_INVALID_QUERY, "ray", scene.raycast_all(directionless, options));
}

TEST(bare_triangles_need_no_mesh) {
    const std::vector<Vec3> two{{0, 0, 4}, {2, 0, 4}, {0, 2, 4}, {0, 0, 2}, {2, 0, 2}, {0, 2, 2}};
    const Ray rays[] = {astray, upward};
    EXPECT(raycast({two}, upward).value().triangle == 1);
    EXPECT(raycast({two}, rays)[1].t == 2);
    EXPECT(raycast_all({two}, upward).at(1).t == 4);
    EXPECT(raycast_all({two}, rays)[1].size() == 2);
    EXPECT(raycast_triangle(two[0], two[1], two[2], upward).value().t == 4);
    EXPECT(!raycast_triangle(two[0], two[1], two[2], upward, Cull::back));
}
