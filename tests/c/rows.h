// Rows and the palette: bad arguments, and agreement with the other calls.

#define ROWS(call, out) \
    BAD(call(NULL, &row, out, colours, 4)), BAD(call(open, NULL, out, colours, 4)); \
    BAD(call(open, &row, NULL, colours, 4)), BAD(call(open, &row, out, NULL, 4)); \
    BAD(call(open, &row, out, colours, (size_t)-1)), BAD(call(open, &deep, out, colours, 4)); \
    NOWHERE(call(open, &unset, out, colours, 4)), GIVES(4, call(shut, &row, out, colours, 4)); \
    GIVES(1, call(open, &row, out, colours, 4))

static void rows(void) {
    // Westwards from column 100, so that the last place is off the map.
    const tussock_row_t row = {here, {-50 * 65536, 0}, 7, 9, 1, 1, 0}, unset = {0},
                        deep = {.from = here, .has_level = 1, .level = 17};
    uint16_t posts[4];
    float metres[4];
    int32_t millimetres[4];
    uint8_t colours[3 * 256];
    tussock_height_t height;
    ROWS(tussock_row_posts, posts);
    ROWS(tussock_row, metres);
    ROWS(tussock_row_fixed, millimetres);
    OK(tussock_height_at(open, &here, &height));
    HOLDS(metres[0] == height.height_m && posts[0] == (uint16_t)metres[0]);
    HOLDS(fabsf((float)millimetres[0] - 1000 * metres[0]) < 2);
    HOLDS(posts[3] == 7 && colours[3] == 9 && metres[3] == -INFINITY && millimetres[3] == -INT32_MAX);

    BAD(tussock_read_palette(NULL, colours, 256)), BAD(tussock_read_palette(open, NULL, 256));
    NO_MAP(tussock_read_palette(shut, colours, 256));
    GIVES(0, tussock_read_palette(open, colours, 256));

    // The sample, coloured with a picture of many colours.
    static uint8_t coloured[1 << 20];
    FILE *file = fopen("coloured.tsk", "rb");
    const size_t bytes = fread(coloured, 1, sizeof coloured, file);
    fclose(file);
    void *memory;
    tussock_t *terrain = make(33, 3, 1, 1, &memory);
    OK(tussock_open_memory(terrain, coloured, bytes));
    SHORT(tussock_read_palette(terrain, colours, 1));
    GIVES(256, tussock_read_palette(terrain, colours, 256));
    HOLDS(memcmp(colours + 3 * 128, coloured + bytes - 512 + 5, 3 * 128) == 0);
    free(memory);

    // Posts that are not whole metres above 0.
    file = fopen("scaled.tsk", "rb");
    const size_t scaled_bytes = fread(coloured, 1, sizeof coloured, file);
    fclose(file);
    tussock_map_t map;
    terrain = make(33, 3, 1, 1, &memory);
    OK(tussock_open_memory(terrain, coloured, scaled_bytes)), OK(tussock_map(terrain, &map));
    OK(tussock_load_height(terrain, &here, &height)), GIVES(0, tussock_row_posts(terrain, &row, posts, colours, 1));
    HOLDS(map.offset_m < 0 && fabs(map.offset_m + posts[0] * map.step_m - height.height_m) < 0.01);
    free(memory);
}
