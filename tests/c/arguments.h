// Bad arguments for the calls that come in two kinds of number. arguments.c includes this once for
// each.

static void NAMED(views)(void) {
    const TYPE(tussock_config) negative = {0, -1, 0, 0, 0, 0}, too_much = {.kept_percent = 101};
    const TYPE(tussock_view) views[2] = {{.position = here}, {.position = there, .id = 1}};
    const tussock_position_t route[3] = {here, there, here};
    N numbers[2];
    BAD(NAMED(tussock_configure)(NULL, &negative)), BAD(NAMED(tussock_configure)(open, NULL));
    BAD(NAMED(tussock_configure)(open, &negative)), BAD(NAMED(tussock_configure)(open, &too_much));
    BAD(NAMED(tussock_update)(NULL, views, 1)), BAD(NAMED(tussock_update)(open, NULL, 1));
    GIVES(TUSSOCK_ERR_TOO_MANY, NAMED(tussock_update)(open, views, 2));
    const N velocities[4] = {0};
    BAD(NAMED(tussock_update_moving)(NULL, views, velocities, 1));
    BAD(NAMED(tussock_update_moving)(open, NULL, velocities, 1));
    BAD(NAMED(tussock_update_moving)(open, views, NULL, 1));
    GIVES(TUSSOCK_ERR_TOO_MANY, NAMED(tussock_update_moving)(open, views, velocities, 2));
    OK(NAMED(tussock_update)(open, NULL, 0)), OK(NAMED(tussock_update)(open, views, 1));
    BAD(NAMED(tussock_radius)(NULL, 0, numbers)), BAD(NAMED(tussock_radius)(open, 0, NULL));
    UNKNOWN(NAMED(tussock_radius)(open, 9, numbers)),
        UNKNOWN(NAMED(tussock_morph_range)(open, 9, 0, numbers));
    BAD(NAMED(tussock_morph_range)(NULL, 0, 0, numbers)),
        BAD(NAMED(tussock_morph_range)(open, 0, 0, NULL));
    BAD(NAMED(tussock_morph_range)(open, 0, 17, numbers));
    BAD(NAMED(tussock_keep_place)(NULL, 0, &here, 1, 0)),
        BAD(NAMED(tussock_keep_place)(open, 0, NULL, 1, 0));
    NOWHERE(NAMED(tussock_keep_place)(open, 0, &zeros, 1, 0)),
        BAD(NAMED(tussock_keep_place)(open, 0, &here, -1, 0));
    BAD(NAMED(tussock_keep_place)(open, 0, &here, 1, -1)),
        NO_MAP(NAMED(tussock_keep_place)(shut, 0, &here, 1, 0));
    BAD(NAMED(tussock_keep_route)(NULL, 0, route, 2, 1, 0)),
        BAD(NAMED(tussock_keep_route)(open, 0, NULL, 2, 1, 0));
    BAD(NAMED(tussock_keep_route)(open, 0, route, 0, 1, 0)),
        BAD(NAMED(tussock_keep_route)(open, 0, route, 2, 1, 99));
    GIVES(TUSSOCK_ERR_TOO_MANY, NAMED(tussock_keep_route)(open, 0, route, 3, 1, 0));
    OK(NAMED(tussock_keep_route)(open, 0, route, 2, 1, 0));
    GIVES(TUSSOCK_ERR_TOO_MANY, NAMED(tussock_keep_place)(open, 1, &here, 1, 0));
}

// Calls whose arguments are a terrain, one thing or two, and a result.
#define NULLS_1(call, a, out) \
    BAD(NAMED(call)(open, a, NULL)), BAD(NAMED(call)(NULL, a, out)), \
        BAD(NAMED(call)(open, NULL, out))
#define NULLS_2(call, a, b, out) \
    BAD(NAMED(call)(open, a, b, NULL)), BAD(NAMED(call)(NULL, a, b, out)), \
        BAD(NAMED(call)(open, NULL, b, out))
#define MEASURES(call) \
    NULLS_2(call, &here, &there, numbers), BAD(NAMED(call)(open, &here, NULL, numbers)); \
    NO_MAP(NAMED(call)(shut, &here, &there, numbers)), \
        NOWHERE(NAMED(call)(open, &here, &zeros, numbers))
#define MOVES(call) \
    BAD(NAMED(call)(NULL, &here, 1, 1, &moved)), BAD(NAMED(call)(open, NULL, 1, 1, &moved)); \
    BAD(NAMED(call)(open, &here, 1, 1, NULL)), NOWHERE(NAMED(call)(open, &zeros, 1, 1, &moved))

static void NAMED(queries)(void) {
    const N high = IS_FIXED ? 5000000 : 5000;
    const TYPE(tussock_point) from = {here, high}, to = {there, high}, lost = {zeros, high};
    const TYPE(tussock_climb) climb = {from, 0, 100, 0, 0}, backwards = {from, 0, -1, 0, 0},
                              unset = {0};
    const TYPE(tussock_ray) ray = {from, {1, 0, 0}, 100}, aimless = {from, {0, 0, 0}, 100};
    tussock_position_t moved;
    N numbers[2];
    MOVES(tussock_move_on_bearing);
    MOVES(tussock_move);
    MEASURES(tussock_offset);
    MEASURES(tussock_distance);
    MEASURES(tussock_bearing);
    NULLS_1(tussock_cell_size, &here, numbers),
        NOWHERE(NAMED(tussock_cell_size)(open, &zeros, numbers));

    // Each result is known first, and a refusal must not leave it so.
    TYPE(tussock_height) heights[2];
    OK(NAMED(tussock_height_at)(open, &here, heights));
    NULLS_1(tussock_height_at, &here, heights), GIVES(0, heights[0].state),
        HOLDS(*(N *)heights > high);
    UNKNOWN(NAMED(tussock_height_at)(open, &beside, heights)),
        GIVES(TUSSOCK_STATE_OUTSIDE, heights[0].state);
    HOLDS(*(N *)heights > high), NOWHERE(NAMED(tussock_height_at)(open, &zeros, heights));
    NOWHERE(NAMED(tussock_height_at)(open, &rubbish, heights)), HOLDS(*(N *)heights > high);
    UNKNOWN(NAMED(tussock_height_at)(shut, &here, heights)),
        GIVES(TUSSOCK_STATE_PENDING, heights[0].state);
    NULLS_1(tussock_load_height, &here, heights),
        NO_MAP(NAMED(tussock_load_height)(shut, &here, heights));
    OK(NAMED(tussock_profile)(open, &here, &there, heights, 2));
    BAD(NAMED(tussock_profile)(NULL, &here, &there, heights, 2)), GIVES(0, heights[1].state);
    BAD(NAMED(tussock_profile)(open, NULL, &there, heights, 2)),
        BAD(NAMED(tussock_profile)(open, &here, NULL, heights, 2));
    BAD(NAMED(tussock_profile)(open, &here, &there, NULL, 2));
    BAD(NAMED(tussock_profile)(open, &here, &there, heights, (size_t)-1));
    UNKNOWN(NAMED(tussock_profile)(open, &here, &beside, heights, 2));

    TYPE(tussock_slope) slope;
    OK(NAMED(tussock_slope_at)(open, &here, &slope));
    NULLS_1(tussock_slope_at, &here, &slope), GIVES(0, slope.height.state);
    UNKNOWN(NAMED(tussock_slope_at)(open, &beside, &slope)),
        GIVES(TUSSOCK_STATE_OUTSIDE, slope.height.state);

    TYPE(tussock_highest) highest;
    OK(NAMED(tussock_highest_in)(open, &here, &there, &highest));
    NULLS_2(tussock_highest_in, &here, &there, &highest), GIVES(0, highest.state);
    BAD(NAMED(tussock_highest_in)(open, &here, NULL, &highest)),
        NOWHERE(NAMED(tussock_highest_in)(open, &here, &zeros, &highest));
    BAD(NAMED(tussock_highest_along)(NULL, &here, &there, 1, &highest));
    BAD(NAMED(tussock_highest_along)(open, NULL, &there, 1, &highest));
    BAD(NAMED(tussock_highest_along)(open, &here, NULL, 1, &highest));
    BAD(NAMED(tussock_highest_along)(open, &here, &there, 1, NULL));
    BAD(NAMED(tussock_highest_along)(open, &here, &there, -1, &highest)),
        HOLDS(*(N *)&highest > high);

    TYPE(tussock_clearance) clearance;
    OK(NAMED(tussock_clearance)(open, &climb, &clearance)), HOLDS(clearance.is_clear);
    NULLS_1(tussock_clearance, &climb, &clearance), HOLDS(!clearance.is_clear);
    BAD(NAMED(tussock_clearance)(open, &backwards, &clearance)), HOLDS(!clearance.is_clear);
    NOWHERE(NAMED(tussock_clearance)(open, &unset, &clearance)), HOLDS(!clearance.is_clear);
    UNKNOWN(NAMED(tussock_clearance)(shut, &climb, &clearance)), HOLDS(!clearance.is_clear);

    TYPE(tussock_sight) sight;
    OK(NAMED(tussock_sight)(open, &from, &to, 0, &sight)), HOLDS(sight.is_clear);
    BAD(NAMED(tussock_sight)(open, &from, &to, 4, &sight)), HOLDS(!sight.is_clear);
    BAD(NAMED(tussock_sight)(NULL, &from, &to, 0, &sight)),
        BAD(NAMED(tussock_sight)(open, NULL, &to, 0, &sight));
    BAD(NAMED(tussock_sight)(open, &from, NULL, 0, &sight)),
        BAD(NAMED(tussock_sight)(open, &from, &to, 0, NULL));
    NOWHERE(NAMED(tussock_sight)(open, &from, &lost, 0, &sight)),
        HOLDS(!sight.is_clear && !sight.is_blocked);

    TYPE(tussock_cast) cast;
    OK(NAMED(tussock_cast)(open, &ray, 0, &cast)), HOLDS(cast.is_clear);
    BAD(NAMED(tussock_cast)(open, &ray, -1, &cast)), HOLDS(!cast.is_clear);
    NULLS_2(tussock_cast, &ray, 0, &cast), BAD(NAMED(tussock_cast)(open, &aimless, 0, &cast));

    const TYPE(tussock_sphere) ball = {from, 10}, speck = {from, 0}, stray = {lost, 10};
    TYPE(tussock_touch) touch;
    OK(NAMED(tussock_contact)(open, &ball, &touch)), HOLDS(touch.is_clear);
    NULLS_1(tussock_contact, &ball, &touch), HOLDS(!touch.is_clear);
    BAD(NAMED(tussock_contact)(open, &speck, &touch));
    NOWHERE(NAMED(tussock_contact)(open, &stray, &touch));
    UNKNOWN(NAMED(tussock_contact)(shut, &ball, &touch)), HOLDS(!touch.is_clear);
    OK(NAMED(tussock_sweep)(open, &ball, 0, 0, -high, &touch)), HOLDS(touch.is_contact);
    BAD(NAMED(tussock_sweep)(open, &ball, 400 * high, 0, 0, &touch)), HOLDS(!touch.is_contact);
    BAD(NAMED(tussock_sweep)(NULL, &ball, 0, 0, 0, &touch));
    BAD(NAMED(tussock_sweep)(open, NULL, 0, 0, 0, &touch));
    BAD(NAMED(tussock_sweep)(open, &ball, 0, 0, 0, NULL));
}

static void NAMED(flights)(void) {
    const N high = IS_FIXED ? 5000000 : 5000, metre = IS_FIXED ? 1000 : 1;
    const TYPE(tussock_point) from = {here, high}, to = {there, high}, off = {beside, high};
    const TYPE(tussock_climb) climb = {from, 90 * metre, 3000 * metre, 0, 0}, unset = {0};
    const tussock_position_t route[3] = {here, there, beside};
    TYPE(tussock_inquiry) inquiry = {.reads = 1};

    TYPE(tussock_clearance) whole, framed;
    OK(NAMED(tussock_load_clearance)(open, NULL, &climb, &whole)), GIVES(0, whole.level);
    int code, frames = 0;
    while ((code = NAMED(tussock_load_clearance)(open, &inquiry, &climb, &framed)) == TUSSOCK_ERR_BUSY)
        HOLDS(!framed.is_clear && ++frames < 100);
    OK(code), HOLDS(framed.is_clear && memcmp(&whole, &framed, 16 + 5 * sizeof(N)) == 0);
    BAD(NAMED(tussock_load_clearance)(open, NULL, &climb, NULL));
    BAD(NAMED(tussock_load_clearance)(NULL, NULL, &climb, &whole)), HOLDS(!whole.is_clear);
    NOWHERE(NAMED(tussock_load_clearance)(open, &inquiry, &unset, &whole));
    NO_MAP(NAMED(tussock_load_clearance)(shut, &inquiry, &climb, &whole));

    TYPE(tussock_highest) highest;
    OK(NAMED(tussock_load_highest_in)(open, NULL, &here, &there, &highest));
    BAD(NAMED(tussock_load_highest_in)(open, NULL, &here, NULL, &highest));
    BAD(NAMED(tussock_load_highest_along)(open, NULL, &here, &there, -1, &highest));
    OK(NAMED(tussock_load_highest_along)(open, NULL, &here, &there, 0, &highest));
    TYPE(tussock_sight) sight;
    OK(NAMED(tussock_load_sight)(open, NULL, &from, &to, 0, &sight)), HOLDS(sight.is_clear);
    BAD(NAMED(tussock_load_sight)(open, NULL, &from, &to, 4, &sight)), HOLDS(!sight.is_clear);

    TYPE(tussock_safe_altitude) safe;
    OK(NAMED(tussock_load_safe_altitude)(open, route, 2, 0, 100 * metre, &safe));
    const N over = *(N *)&safe - *(N *)&highest;
    HOLDS(over >= 100 * metre && over < 101 * metre);
    BAD(NAMED(tussock_load_safe_altitude)(open, route, 0, 0, 0, &safe)), HOLDS(*(N *)&safe > high);
    BAD(NAMED(tussock_safe_altitude)(open, NULL, 2, 0, 0, &safe));
    BAD(NAMED(tussock_safe_altitude)(open, route, 2, 0, -1, &safe));
    UNKNOWN(NAMED(tussock_safe_altitude)(open, route, 3, 0, 0, &safe)), HOLDS(*(N *)&safe > high);

    const TYPE(tussock_glide) glide = {from, metre, 20 * metre, {0, 0}, 0, 0, 0}, stalled = {.from = from};
    N near[4], far[4];
    OK(NAMED(tussock_glide_reach)(open, &glide, near, 4));
    OK(NAMED(tussock_load_glide_reach)(open, &glide, far, 4)), HOLDS(near[1] > 0 && far[1] >= near[1] - metre);
    BAD(NAMED(tussock_glide_reach)(open, &stalled, near, 4)), HOLDS(near[1] == 0);
    BAD(NAMED(tussock_glide_reach)(open, &glide, NULL, 4));
    BAD(NAMED(tussock_load_glide_reach)(NULL, &glide, far, 4)), HOLDS(far[1] == 0);
    OK(NAMED(tussock_load_glide)(open, NULL, &glide, near)), HOLDS(near[0] > 0);
    BAD(NAMED(tussock_load_glide)(open, NULL, &glide, NULL));
    BAD(NAMED(tussock_load_glide)(open, &inquiry, &stalled, near)), HOLDS(near[0] == 0);

    // A terrain with nowhere to read from is given what each inquiry asks for.
    void *memory;
    tussock_t *fed = make(33, 3, 1, 1, &memory);
    tussock_request_t request;
    while (tussock_request(fed, &request) == 1) OK(tussock_deliver(fed, &request, blob + request.offset, request.bytes));
    inquiry.reads = 0, frames = 0;
    while ((code = NAMED(tussock_load_glide)(fed, &inquiry, &glide, near)) == TUSSOCK_ERR_BUSY && ++frames < 100) {
        HOLDS(inquiry.has_request && near[0] == 0);
        OK(tussock_deliver(fed, &inquiry.request, blob + inquiry.request.offset, inquiry.request.bytes));
    }
    OK(code), HOLDS(frames > 2 && !inquiry.has_request);
    OK(NAMED(tussock_load_glide_reach)(open, &glide, far, 1)), HOLDS(near[0] == far[0]);
    GIVES(TUSSOCK_ERR_BUSY, NAMED(tussock_load_clearance)(fed, &inquiry, &climb, &framed));
    NOWHERE(NAMED(tussock_load_clearance)(fed, &inquiry, &unset, &framed)), HOLDS(!inquiry.has_request);
    free(memory);

    const TYPE(tussock_point) higher = {here, high + 30 * metre};
    TYPE(tussock_difference) offset = {0}, above;
    BAD(NAMED(tussock_above_ground)(open, &offset, &higher, &above));
    UNKNOWN(NAMED(tussock_arm)(shut, &from, &offset)), GIVES(TUSSOCK_STATE_PENDING, offset.state);
    NULLS_1(tussock_arm, &from, &offset);
    OK(NAMED(tussock_arm)(open, &from, &offset));
    UNKNOWN(NAMED(tussock_above_ground)(open, &offset, &off, &above));
    GIVES(TUSSOCK_STATE_OUTSIDE, above.state), HOLDS(*(N *)&above < -high);
    OK(NAMED(tussock_above_ground)(open, &offset, &higher, &above));
    HOLDS(*(N *)&above > 29 * metre && *(N *)&above < 31 * metre);
    OK(NAMED(tussock_along_grid)(open, &here, 10 * metre, 0, near)), HOLDS(near[1] < -9 * metre);
    NOWHERE(NAMED(tussock_along_grid)(open, &zeros, 1, 1, near));
}

// A call whose arguments are a mesh, an origin, an array and its capacity.
#define PLACES(call) \
    BAD(NAMED(call)(NULL, own, numbers, 1)), BAD(NAMED(call)(mesh, NULL, numbers, 1)); \
    BAD(NAMED(call)(mesh, other, numbers, 1)), BAD(NAMED(call)(mesh, own, NULL, 1)); \
    SHORT(NAMED(call)(mesh, own, numbers, 2))

static void NAMED(vertices)(const tussock_mesh_t *mesh) {
    const tussock_origin_t *own = &origins[IS_FIXED], *other = &origins[!IS_FIXED];
    N numbers[6];
    PLACES(tussock_mesh_positions);
    PLACES(tussock_mesh_morph_heights);
    BAD(NAMED(tussock_mesh_bounds)(NULL, own, numbers)),
        BAD(NAMED(tussock_mesh_bounds)(mesh, NULL, numbers));
    BAD(NAMED(tussock_mesh_bounds)(mesh, other, numbers)),
        BAD(NAMED(tussock_mesh_bounds)(mesh, own, NULL));
    BAD(NAMED(tussock_morphed_positions)(mesh, &no_morph, own, numbers, 2));
    BAD(NAMED(tussock_morphed_positions)(mesh, &morph, other, numbers, 2));
    SHORT(NAMED(tussock_morphed_positions)(mesh, &morph, own, numbers, 2));
    BAD(NAMED(tussock_morphed_bounds)(mesh, NULL, own, numbers));
    OK(NAMED(tussock_morphed_bounds)(mesh, &morph, own, numbers));
}

static void NAMED(shots)(void) {
    static tussock_tessellator_t tessellator, unset;
    const N unit = IS_FIXED ? 1000 : 1;
    TYPE(tussock_shot) shot = {here, 1500 * unit, 90 * unit, .triangles = 300, 240, 160, 0};
    tussock_corner_t corners[16];
    int counted = 0;
    N height;
#define DRAW(terrain, tessellator, shot, corners, capacity) \
    NAMED(tussock_draw)(terrain, tessellator, shot, corners, capacity, count_triangle, &counted)
    OK(tussock_tessellator(&tessellator));
    UNKNOWN(NAMED(tussock_drawn_height)(open, &tessellator, &here, &height));
    BAD(DRAW(NULL, &tessellator, &shot, corners, 16)), BAD(DRAW(open, NULL, &shot, corners, 16));
    BAD(DRAW(open, &unset, &shot, corners, 16)), BAD(DRAW(open, &tessellator, NULL, corners, 16));
    BAD(DRAW(open, &tessellator, &shot, NULL, 16));
    SHORT(DRAW(open, &tessellator, &shot, corners, 15));
    NO_MAP(DRAW(shut, &tessellator, &shot, corners, 16));
    BAD(NAMED(tussock_draw)(open, &tessellator, &shot, corners, 16, NULL, NULL));
    const int count = DRAW(open, &tessellator, &shot, corners, 16);
    HOLDS(count > 100 && count <= 300 && count == counted);
    shot.width = 0, BAD(DRAW(open, &tessellator, &shot, corners, 16));
    OK(NAMED(tussock_drawn_height)(open, &tessellator, &here, &height));
    HOLDS(height > 200 * unit && height < 1500 * unit);
    BAD(NAMED(tussock_drawn_height)(open, &unset, &here, &height));
    UNKNOWN(NAMED(tussock_drawn_height)(open, &tessellator, &beside, &height));
    OK(NAMED(tussock_morphed_height)(open, &morph, &here, &height));
    HOLDS(height > 200 * unit && height < 1500 * unit);
    BAD(NAMED(tussock_morphed_height)(open, &no_morph, &here, &height));
    UNKNOWN(NAMED(tussock_morphed_height)(open, &morph, &beside, &height));
}

#undef N
#undef NAMED
#undef TYPE
#undef IS_FIXED
