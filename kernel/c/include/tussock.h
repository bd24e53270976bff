// Tussock: terrain of any size, streamed through a few kilobytes of fixed RAM. For C99 and C++11.
// The guide is docs/c.md. SPDX-License-Identifier: MIT OR Apache-2.0
//
// Generated from kernel/c/src by `cargo run -p c-header`. Use it with the library of its version.
//
// Returns   A negative TUSSOCK_ERR_ code for a failure, and otherwise TUSSOCK_OK or a count. A
//           query returns TUSSOCK_OK only if its answer is known.
// Results   A struct of zeros reads as unanswered, nowhere and not clear. A call that fails
//           overwrites its result with one that reads so too, or a plain number with NaN or
//           INT32_MIN. A result may be written over an argument, but arrays must not overlap.
// Pointers  A null one is an error, unless it is a context or an empty array. Any other must be
//           valid. None is kept after a call, unless the call says so.
// Threads   There are no globals, so terrains have nothing to do with each other. Any number of
//           threads and interrupts may make calls that take a terrain as const. A call that does
//           not must have that terrain to itself. Nothing locks, allocates or waits.
// Axes      x grows along a row, y with the row number (southwards, on the Earth) and z upwards.
// Integers  Each name that ends in _fixed or _fixed_t is the one without, in int32_t thousandths
//           and with no floating point. INT32_MAX is infinity, and a bound is rounded to its safe
//           side. Only vertices differ: they are in the units of their origin.

#ifndef TUSSOCK_H
#define TUSSOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The memory for tussock_init(). It is a multiple of 8, so this is aligned and long enough:
//     static uint64_t memory[TUSSOCK_BYTES(33, 12, 1, 0) / 8];
#define TUSSOCK_BYTES(posts, slots, views, keeps) \
    ((TUSSOCK_BASE_BYTES + TUSSOCK_BASE_POINTERS * sizeof(void *) + \
      (size_t)(slots) * (2 * (size_t)(posts) * (size_t)(posts) + TUSSOCK_SLOT_BYTES) + \
      (size_t)(views) * TUSSOCK_VIEW_BYTES + (size_t)(keeps) * TUSSOCK_KEEP_BYTES + 7) / 8 * 8)

// The memory for tussock_use_classes().
#define TUSSOCK_CLASS_BYTES(posts, slots) ((size_t)(posts) * (size_t)(posts) * (size_t)(slots))

// The memory for tussock_use_craters(). It too is a multiple of 8.
#define TUSSOCK_CRATER_BYTES(count) \
    ((TUSSOCK_CRATERS_BASE_BYTES + (size_t)(count) * TUSSOCK_BYTES_A_CRATER + 7) / 8 * 8)

// A read buffer that suits any map whose tiles have up to so many posts a side.
#define TUSSOCK_READ_BYTES(posts) \
    ((size_t)(posts) * (size_t)(posts) * TUSSOCK_READ_QUARTER_BYTES_A_POST / 4 + \
     TUSSOCK_READ_BASE_BYTES)

// The most vertices, triangles and indices of a strip in a mesh of up to so many cells a side.
#define TUSSOCK_MAX_VERTICES(cells) (((cells) + 1) * ((cells) + 5))
#define TUSSOCK_MAX_TRIANGLES(cells) (2 * (cells) * ((cells) + 4))
#define TUSSOCK_MAX_STRIP(cells) (((cells) + 4) * (3 * (cells) + 6) + 20 * (cells))

// Done. From a query: the answer is known.
#define TUSSOCK_OK 0

// A query has no certain answer. Its result's state says why.
#define TUSSOCK_ERR_UNKNOWN -1

// A null pointer, a NaN, a value out of range, or a struct that no call has filled in.
#define TUSSOCK_ERR_ARGUMENT -2

// An array or a buffer is too short.
#define TUSSOCK_ERR_SHORT -3

// The memory is not aligned to 8 bytes.
#define TUSSOCK_ERR_MISALIGNED -4

// No map is open, or a load has nowhere to read from because no tussock_open call was made.
#define TUSSOCK_ERR_NO_MAP -5

// There is no such place: it is past a pole or absurdly far, the map has no latitudes, or the
// position was never made.
#define TUSSOCK_ERR_NOWHERE -6

// There are more views, or kept places and legs, than tussock_init() was told of.
#define TUSSOCK_ERR_TOO_MANY -7

// The device could not be read.
#define TUSSOCK_ERR_IO -8

// There is no blob there: a blank chip, a wrong offset or another kind of file.
#define TUSSOCK_ERR_NOT_A_BLOB -9

// The bytes were changed or cut, or come from another address.
#define TUSSOCK_ERR_CORRUPT -10

// The blob needs a later version of Tussock.
#define TUSSOCK_ERR_NEWER_FORMAT -11

// The map's tiles are larger than the slots. Pack it with a smaller --tile.
#define TUSSOCK_ERR_TILE_SIZE -12

// An inquiry needs more reads. Call again.
#define TUSSOCK_ERR_BUSY -13

// The Earth with no refraction, which hides the most.
#define TUSSOCK_EARTH_ROUND 0

// The Earth as light sees it in standard air.
#define TUSSOCK_EARTH_OPTICAL 1

// The Earth as radio sees it in standard air: 4/3 of its radius.
#define TUSSOCK_EARTH_RADIO 2

// No curve: for games, and for agreeing with meshes.
#define TUSSOCK_EARTH_FLAT 3

// Parts of TUSSOCK_BYTES(). They may change in any version.
#define TUSSOCK_BASE_BYTES 768

#define TUSSOCK_BASE_POINTERS 40

#define TUSSOCK_SLOT_BYTES 64

#define TUSSOCK_VIEW_BYTES 200

#define TUSSOCK_KEEP_BYTES 72

// Parts of TUSSOCK_READ_BYTES(). They may change in any version.
#define TUSSOCK_READ_BASE_BYTES 96

#define TUSSOCK_READ_QUARTER_BYTES_A_POST 17

// The source did not say what its heights are measured from.
#define TUSSOCK_DATUM_UNKNOWN 0

// Mean sea level.
#define TUSSOCK_DATUM_GEOID 1

// The ellipsoid, as raw GPS heights are.
#define TUSSOCK_DATUM_ELLIPSOID 2

// Nothing has been given up for want of slots. Each value below includes those before it.
#define TUSSOCK_SHORT_OF_NOTHING 0

// Ground ahead of a moving view.
#define TUSSOCK_SHORT_OF_LOOK_AHEAD 1

// Coarser ground beyond a view's radius.
#define TUSSOCK_SHORT_OF_FAR_FIELD 2

// Full detail within a view's radius.
#define TUSSOCK_SHORT_OF_NEAR_SET 3

// Full detail under a view.
#define TUSSOCK_SHORT_OF_UNDER_VIEW 4

// In place of a level or a view's id: the finest tiles that are resident.
#define TUSSOCK_FINEST_RESIDENT -1

// Parts of TUSSOCK_CRATER_BYTES(). They may change in any version.
#define TUSSOCK_CRATERS_BASE_BYTES 48

#define TUSSOCK_BYTES_A_CRATER 20

// The triangles of a patch, or of a piece of one. It lasts until its visitor returns.
typedef struct tussock_mesh_t tussock_mesh_t;

// A square of the map, and the tile whose surface covers it. It lasts until its visitor returns.
typedef struct tussock_patch_t tussock_patch_t;

// A map, streamed through the memory that was given to tussock_init().
typedef struct tussock_t tussock_t;

// Reads up to `bytes` from `offset` in the blob, as pread() does. It returns HOW MANY it read,
// which is 0 only past the end, or a negative number if the device failed. It must not call
// Tussock on the same terrain.
typedef int (*tussock_read_fn)(void *context, uint64_t offset, void *buffer, size_t bytes);

// One read that a terrain wants. It holds no pointer, so it can be copied to another task.
typedef struct tussock_request_t {
    // Where in the blob.
    uint64_t offset;
    // How many bytes. It may be 0, and must still be delivered.
    uint32_t bytes;
    uint64_t opaque[6];
} tussock_request_t;

// A map's size, scale and georeference.
typedef struct tussock_map_t {
    // Nominal metres between posts, along x and y.
    double cell_m[2];
    // The x and y of its first post.
    double origin_m[2];
    // A stored post of value p is `offset_m + p * step_m` high.
    double step_m;
    double offset_m;
    // Posts in a row, and rows.
    uint32_t width;
    uint32_t height;
    // Posts along a side of a tile.
    uint8_t tile_posts;
    // The level of the one tile that covers it all.
    uint8_t root_level;
    // A TUSSOCK_DATUM_ value.
    uint8_t datum;
    bool has_latlon;
    // The name of what to draw it with. It may be empty.
    char material[28];
} tussock_map_t;

// How streaming is going, as of the last update or load.
typedef struct tussock_status_t {
    uint32_t slots;
    // The tiles that are in, wanted or not.
    uint32_t resident;
    // The tiles that have been given a slot, and how many of those are not in yet.
    uint32_t wanted;
    uint32_t missing;
    // The last failure's TUSSOCK_ERR_ code, until all that failed is in or is no longer wanted.
    int fault;
    // The root is in, so every point of the map has an answer.
    bool has_root;
    // There is nothing left to load.
    bool is_settled;
    // A TUSSOCK_SHORT_OF_ value.
    uint8_t shortfall;
} tussock_status_t;

// A place on the map that made it, or beside that map. It is as exact far from the origin as
// near it. One that is all zeros is nowhere, as is one that a call failed to make. Only a
// view may be nowhere: any other call gives TUSSOCK_ERR_NOWHERE.
typedef struct tussock_position_t {
    int64_t opaque[2];
} tussock_position_t;

// How much ground is wanted around the views. A field that is 0 has its default.
typedef struct tussock_config_t {
    // Full detail within this distance; each level above reaches twice as far. By default it is
    // the largest radius that fits the slots, up to 2 km.
    float radius_m;
    // The radius shrinks as a view climbs, and is gone at this height above the ground. 6 km.
    float reach_m;
    // It shrinks in steps of this size. 50 m.
    float step_m;
    // A tile that is within this of full detail everywhere is not refined. Off.
    float tolerance_m;
    // How far ahead a view's velocity loads ground. 10 s.
    float look_ahead_s;
    // The most of the slots that kept ground may take, up to 100. 25.
    uint32_t kept_percent;
} tussock_config_t;

// A camera or a vehicle that wants the ground around it. Zero it, then set the position.
typedef struct tussock_view_t {
    // While this is nowhere, the view keeps the ground that it had.
    tussock_position_t position;
    // On the same datum as the map's heights. Exactly 0 means on the ground, wherever that is.
    float altitude_m;
    // Its own radius, in place of the configured one.
    float radius_m;
    // Tells views apart from one update to the next.
    uint8_t id;
    // When slots are short, higher priorities are served first at each level.
    uint8_t priority;
    // If not 0, it wants nothing beyond its radius, which leaves more slots for looking ahead.
    uint8_t no_far_field;
} tussock_view_t;

// Whether a result can be trusted, and if not, why: one of the TUSSOCK_STATE_ values.
typedef uint8_t tussock_state_t;

// A height, and how far it can be trusted.
typedef struct tussock_height_t {
    // Infinite unless the state is KNOWN. NEAR_VOID and UNBOUNDED have a guess, to draw by and not
    // to fly by.
    float height_m;
    // The source heightmap is no further than this from the height.
    float error_m;
    tussock_state_t state;
    // The level of the tile that answered.
    uint8_t level;
    // Whether the map has nothing finer here. Flat ground is at full detail above level 0.
    bool is_full_detail;
} tussock_height_t;

// How the triangle under a position is tilted, in true metres on the ground.
typedef struct tussock_slope_t {
    // The height there, whose state is the slope's too.
    tussock_height_t height;
    // Rise over run, along x and along y.
    float gradient[2];
    // The unit normal as x, y and z, pointing up. Meshes order theirs x, z, y.
    float normal[3];
    // From the horizontal: 0 to 90 degrees.
    float angle_deg;
} tussock_slope_t;

// How high the ground gets.
typedef struct tussock_highest_t {
    // No ground there is higher. It is infinite if any is unknown.
    float height_m;
    // The same, leaving out the unknown ground: to show, and not to fly by.
    float known_height_m;
    tussock_state_t state;
    // The coarsest level that answered.
    uint8_t level;
} tussock_highest_t;

// A position and an altitude.
typedef struct tussock_point_t {
    tussock_position_t position;
    // From the map's datum, not from the ground.
    float altitude_m;
} tussock_point_t;

// A way ahead, on a steady bearing and at a steady rate of climb or descent.
typedef struct tussock_climb_t {
    // Where it starts. Lower it by the clearance that you want to keep.
    tussock_point_t from;
    // Clockwise from true north, or from -y on a map with no latitudes.
    float bearing_deg;
    // How far it goes over the ground.
    float distance_m;
    // Rise over run; negative for a descent.
    float ratio;
    // The ground this far to each side counts too.
    float half_width_m;
} tussock_climb_t;

// How the ground stands to a climb. Distances are over the ground from its start.
typedef struct tussock_clearance_t {
    // Where known ground may first reach the line, and how far on. Nowhere and infinite if none.
    tussock_position_t conflict;
    float conflict_m;
    // No ground rises further above the line. Below zero it is the room to spare, and it is
    // infinite if any ground is unknown.
    float rise_m;
    // The same, leaving out the unknown ground: to show, and not to fly by. And where that is.
    float known_rise_m;
    float rise_at_m;
    // The way is clear for this far: to its end, the conflict or the first unknown ground.
    float clear_m;
    tussock_state_t state;
    // The coarsest level that answered.
    uint8_t level;
    // Whether the whole way is known to be clear.
    bool is_clear;
} tussock_clearance_t;

// Whether one point can be seen from another. If neither flag is set, the state says why.
typedef struct tussock_sight_t {
    // Where it is blocked, or else nowhere.
    tussock_position_t position;
    // Over the ground: to where it is blocked or stops being known, or infinite if it is clear.
    float distance_m;
    tussock_state_t state;
    // All the ground between them is known, and is under the line even at its highest.
    bool is_clear;
    // The ground reaches the line even at its lowest.
    bool is_blocked;
} tussock_sight_t;

// A straight line from a point.
typedef struct tussock_ray_t {
    tussock_point_t from;
    // Along x, y and z, in true lengths, of any size but zero.
    float direction[3];
    // How long it is. Infinity runs to the map's edge.
    float range_m;
} tussock_ray_t;

// Where a ray meets the ground. Distances are along the ray. If neither flag is set, it misses
// what is resident but might meet the true ground, and the state says why.
typedef struct tussock_cast_t {
    // The hit, and how far it is: 0 for a ray that starts under the ground. Nowhere and infinite
    // if there is none.
    tussock_point_t point;
    float distance_m;
    // The true ground is no nearer than this. Unknown ground on the way counts.
    float nearest_m;
    // It is no further than this, which is infinite if the ray might miss altogether.
    float furthest_m;
    // The unit normal at the hit, along x, y and z. A ray can leave from the hit without hitting at once.
    float normal[3];
    tussock_state_t state;
    // The level of the tile that was hit.
    uint8_t level;
    // It meets the resident surface.
    bool is_hit;
    // It is known to be clear for its whole range.
    bool is_clear;
} tussock_cast_t;

// A question that is being answered over several frames. Start with all of it zero but `reads`.
typedef struct tussock_inquiry_t {
    // The most tiles to read in one call. With 0, for DMA and storage tasks, the reads are yours.
    uint32_t reads;
    // Whether such a call has left one in `request`. Deliver or fail it before you call again.
    bool has_request;
    tussock_request_t request;
    uint64_t opaque[52];
} tussock_inquiry_t;

// A straight glide at a steady speed.
typedef struct tussock_glide_t {
    tussock_point_t from;
    // How far it goes through the air, over how far it sinks.
    float ratio;
    // Its true airspeed.
    float airspeed_m_s;
    // The air's velocity north and east: where it is going, not where it comes from.
    float wind_m_s[2];
    // The height to keep above the ground.
    float margin_m;
    // The ground this far to each side counts too.
    float half_width_m;
    // The first track, clockwise from true north.
    float bearing_deg;
} tussock_glide_t;

// The lowest altitude that keeps a clearance along a route.
typedef struct tussock_safe_altitude_t {
    // It is infinite if any of the ground is unknown.
    float altitude_m;
    tussock_state_t state;
} tussock_safe_altitude_t;

// A difference of two heights, and the map's error in it. A reading's own error is extra.
typedef struct tussock_difference_t {
    // Unless the state is KNOWN, it is minus infinity and its error is infinite.
    float height_m;
    float error_m;
    tussock_state_t state;
} tussock_difference_t;

// A ball.
typedef struct tussock_sphere_t {
    tussock_point_t centre;
    // More than 0, and at most 256 cells.
    float radius_m;
} tussock_sphere_t;

// Where a sphere touches the ground. If neither flag is set, the resident surface does not stop
// it but the true ground might, and the state says why. A contact comes with TUSSOCK_OK unless
// other ground near the sphere is unknown, so go by the flags.
typedef struct tussock_touch_t {
    // The point of the surface that is nearest to the centre. Nowhere if there is no contact.
    tussock_point_t point;
    // Where to put the centre so that the sphere just clears that.
    tussock_point_t centre;
    // The unit vector out of the ground there, along x, y and z.
    float normal[3];
    // How far the sphere is in the ground. It is over the radius if the centre is.
    float depth_m;
    // How far a sweep got before a contact. It is infinite if the way is clear, and otherwise 0.
    float distance_m;
    tussock_state_t state;
    // The level of the tile that it touches.
    uint8_t level;
    // It touches the resident surface.
    bool is_contact;
    // It is known to be clear of the true ground.
    bool is_clear;
} tussock_touch_t;

// A rectangle of level-0 posts. All four edges belong to it.
typedef struct tussock_area_t {
    uint32_t left;
    uint32_t top;
    uint32_t right;
    uint32_t bottom;
} tussock_area_t;

// A change to the ground in one area. Voids stay void.
typedef struct tussock_edit_t {
    size_t opaque[2];
    tussock_area_t area;
    // Changes are held between these, widened to take in 0. That is how coarse tiles keep true
    // bounds over an edit that falls between their posts.
    float least_m;
    float most_m;
    // Gives what to add to the height of a level-0 post. It is called again whenever a tile there
    // is loaded, and must give the same. It must not call Tussock on the same terrain.
    float (*change_m)(void *context, uint32_t column, uint32_t row, float height_m);
    void *context;
} tussock_edit_t;

// Gives the height in metres of the level-0 post in a column and row, or NaN for a void.
typedef float (*tussock_height_fn)(void *context, uint32_t column, uint32_t row);

// Gives that post's ground class.
typedef uint8_t (*tussock_class_fn)(void *context, uint32_t column, uint32_t row);

// A promise about all the level-0 ground under a coarse tile.
typedef struct tussock_bounds_t {
    // It lies between these heights. They are NaN until set, which promises nothing.
    float lowest_m;
    float highest_m;
    // It is within this of the tile's own surface. Infinite until set.
    float error_m;
    // Set it if there may be voids between the tile's own posts.
    bool has_voids;
} tussock_bounds_t;

// Fills in the bounds of a tile above level 0. Its area may run past the map's far edges.
typedef void (*tussock_bounds_fn)(void *context,
                                  const tussock_area_t *area,
                                  uint8_t level,
                                  tussock_bounds_t *bounds);

// A map, and the functions that make its ground. They must not call Tussock on the same terrain.
typedef struct tussock_generator_t {
    // Metres between posts, along x and y.
    double cell_m[2];
    // Heights are held in up to 65,534 steps above `lowest_m`. One outside that is cut off, and
    // the answers of its tile are TUSSOCK_STATE_UNBOUNDED.
    double lowest_m;
    double step_m;
    // Posts in a row, and rows.
    uint32_t width;
    uint32_t height;
    // Posts along a side of a tile: 17, 33, 65 or 129.
    uint32_t tile_posts;
    tussock_height_fn height_at;
    // If it is null, every class is 0.
    tussock_class_fn class_at;
    // If it is null, answers from tiles above level 0 are TUSSOCK_STATE_UNBOUNDED.
    tussock_bounds_fn bounds;
    void *context;
} tussock_generator_t;

// A visitor returns 0 to go on. Anything else stops the walk, which returns it. A visitor may make
// any call that takes the terrain as const, and none that changes it.
typedef int (*tussock_patch_fn)(void *context, const tussock_patch_t *patch);

typedef int (*tussock_mesh_fn)(void *context, const tussock_mesh_t *mesh);

// Which patch one is.
typedef struct tussock_patch_info_t {
    // Its first and last columns and rows of posts. Neighbours share their edges.
    uint32_t left;
    uint32_t top;
    uint32_t right;
    uint32_t bottom;
    // Its key: a column and row among the squares of its level. No two of a view's are the same.
    uint16_t x;
    uint16_t y;
    uint8_t level;
    // The level of the tile that it is drawn from: its own, or a coarser one.
    uint8_t tile_level;
} tussock_patch_info_t;

// The point that vertices are measured from. Put it at the camera, or near it for meshes that are
// kept. Meshes with the same origin share their edges bit for bit.
typedef struct tussock_origin_t {
    uint64_t opaque[11];
} tussock_origin_t;

// What a camera can see, for leaving out the rest. It has no say in what is resident.
typedef struct tussock_frustum_t {
    uint64_t opaque[18];
} tussock_frustum_t;

// The light for hillshading. A shade runs from 0 in the dark to 255 square on to the sun.
typedef struct tussock_sun_t {
    uint64_t opaque[3];
} tussock_sun_t;

// What one camera keeps from frame to frame, so that its detail changes smoothly.
typedef struct tussock_tessellator_t {
    uint64_t opaque[204];
} tussock_tessellator_t;

// How a view's patches are blended in one frame, so that neither ground nor light pops.
typedef struct tussock_morph_t {
    uint64_t opaque[21];
} tussock_morph_t;

// A camera, its light and its budget. Zero it, then set the position, the altitude and the size.
typedef struct tussock_shot_t {
    tussock_position_t position;
    float altitude_m;
    // Clockwise from the top of the map, nose up, and right side down.
    float bearing_deg;
    float pitch_deg;
    float roll_deg;
    // From left to right, under 180. 70 if it is 0.
    float field_of_view_deg;
    // The distances ahead between which it sees. 0.1 m and no limit if they are 0.
    float near_m;
    float far_m;
    // If the elevation is 0, the sun is as on printed maps.
    float sun_bearing_deg;
    float sun_elevation_deg;
    // No more detail than keeps the ground within so many pixels. No limit if it is 0.
    float error_px;
    // The most triangles. No limit if it is 0.
    uint32_t triangles;
    // In pixels.
    uint16_t width;
    uint16_t height;
    // The view that loads its ground.
    uint8_t view_id;
} tussock_shot_t;

// A corner of a triangle on the screen.
typedef struct tussock_corner_t {
    // Sixteenths of a pixel from the left and top edges. It may be far off the screen.
    int32_t x;
    int32_t y;
    // How far ahead of the camera it is, and its height as drawn.
    int32_t depth_mm;
    int32_t height_mm;
    // The column and row of its post, or of the post next to a cut by the near plane.
    uint32_t post[2];
    // That post's ground class, or 0 without classes.
    uint8_t ground_class;
    uint8_t opaque;
} tussock_corner_t;

// Gets a triangle, and its shade from 0 to 255. It may make any call that takes the terrain as
// const, but none that takes the tessellator or changes the corners.
typedef void (*tussock_triangle_fn)(void *context,
                                    const tussock_corner_t *a,
                                    const tussock_corner_t *b,
                                    const tussock_corner_t *c,
                                    uint8_t shade);

// Evenly spaced places on a line. Zeros are the defaults for all but the first two fields.
typedef struct tussock_row_t {
    tussock_position_t from;
    // The way to each next place, in 65,536ths of a column and of a row.
    int32_t step[2];
    // What tussock_row_posts() writes where there is no ground.
    uint16_t blank_post;
    // The colour there.
    uint8_t blank_colour;
    // 1 for the heights of the triangles, or 0 for those of the nearest posts, which is quicker.
    uint8_t is_smooth;
    // 1 to read `level`, or 0 for the finest level whose posts are a step or more apart.
    uint8_t has_level;
    uint8_t level;
} tussock_row_t;

typedef struct tussock_config_fixed_t {
    int32_t radius_mm;
    int32_t reach_mm;
    int32_t step_mm;
    int32_t tolerance_mm;
    int32_t look_ahead_ms;
    uint32_t kept_percent;
} tussock_config_fixed_t;

typedef struct tussock_view_fixed_t {
    tussock_position_t position;
    int32_t altitude_mm;
    int32_t radius_mm;
    uint8_t id;
    uint8_t priority;
    uint8_t no_far_field;
} tussock_view_fixed_t;

typedef struct tussock_height_fixed_t {
    int32_t height_mm;
    int32_t error_mm;
    tussock_state_t state;
    uint8_t level;
    bool is_full_detail;
} tussock_height_fixed_t;

typedef struct tussock_slope_fixed_t {
    tussock_height_fixed_t height;
    int32_t gradient_per_mille[2];
    int32_t normal_per_mille[3];
    int32_t angle_mdeg;
} tussock_slope_fixed_t;

typedef struct tussock_highest_fixed_t {
    int32_t height_mm;
    int32_t known_height_mm;
    tussock_state_t state;
    uint8_t level;
} tussock_highest_fixed_t;

typedef struct tussock_point_fixed_t {
    tussock_position_t position;
    int32_t altitude_mm;
} tussock_point_fixed_t;

typedef struct tussock_climb_fixed_t {
    tussock_point_fixed_t from;
    int32_t bearing_mdeg;
    int32_t distance_mm;
    int32_t ratio_per_mille;
    int32_t half_width_mm;
} tussock_climb_fixed_t;

typedef struct tussock_clearance_fixed_t {
    tussock_position_t conflict;
    int32_t conflict_mm;
    int32_t rise_mm;
    int32_t known_rise_mm;
    int32_t rise_at_mm;
    int32_t clear_mm;
    tussock_state_t state;
    uint8_t level;
    bool is_clear;
} tussock_clearance_fixed_t;

typedef struct tussock_sight_fixed_t {
    tussock_position_t position;
    int32_t distance_mm;
    tussock_state_t state;
    bool is_clear;
    bool is_blocked;
} tussock_sight_fixed_t;

typedef struct tussock_ray_fixed_t {
    tussock_point_fixed_t from;
    int32_t direction[3];
    int32_t range_mm;
} tussock_ray_fixed_t;

typedef struct tussock_cast_fixed_t {
    tussock_point_fixed_t point;
    int32_t distance_mm;
    int32_t nearest_mm;
    int32_t furthest_mm;
    int32_t normal_per_mille[3];
    tussock_state_t state;
    uint8_t level;
    bool is_hit;
    bool is_clear;
} tussock_cast_fixed_t;

typedef struct tussock_inquiry_fixed_t {
    uint32_t reads;
    bool has_request;
    tussock_request_t request;
    uint64_t opaque[52];
} tussock_inquiry_fixed_t;

typedef struct tussock_glide_fixed_t {
    tussock_point_fixed_t from;
    int32_t ratio_per_mille;
    int32_t airspeed_mm_s;
    int32_t wind_mm_s[2];
    int32_t margin_mm;
    int32_t half_width_mm;
    int32_t bearing_mdeg;
} tussock_glide_fixed_t;

typedef struct tussock_safe_altitude_fixed_t {
    int32_t altitude_mm;
    tussock_state_t state;
} tussock_safe_altitude_fixed_t;

typedef struct tussock_difference_fixed_t {
    int32_t height_mm;
    int32_t error_mm;
    tussock_state_t state;
} tussock_difference_fixed_t;

typedef struct tussock_sphere_fixed_t {
    tussock_point_fixed_t centre;
    int32_t radius_mm;
} tussock_sphere_fixed_t;

typedef struct tussock_touch_fixed_t {
    tussock_point_fixed_t point;
    tussock_point_fixed_t centre;
    int32_t normal_per_mille[3];
    int32_t depth_mm;
    int32_t distance_mm;
    tussock_state_t state;
    uint8_t level;
    bool is_contact;
    bool is_clear;
} tussock_touch_fixed_t;

typedef struct tussock_edit_fixed_t {
    size_t opaque[2];
    tussock_area_t area;
    int32_t least_mm;
    int32_t most_mm;
    int32_t (*change_mm)(void *context, uint32_t column, uint32_t row, int32_t height_mm);
    void *context;
} tussock_edit_fixed_t;

typedef struct tussock_shot_fixed_t {
    tussock_position_t position;
    int32_t altitude_mm;
    int32_t bearing_mdeg;
    int32_t pitch_mdeg;
    int32_t roll_mdeg;
    int32_t field_of_view_mdeg;
    int32_t near_mm;
    int32_t far_mm;
    int32_t sun_bearing_mdeg;
    int32_t sun_elevation_mdeg;
    int32_t error_mpx;
    uint32_t triangles;
    uint16_t width;
    uint16_t height;
    uint8_t view_id;
} tussock_shot_fixed_t;

// No call has filled it in, or the call was refused.
#define TUSSOCK_STATE_UNANSWERED 0

// It is known. Only this goes with TUSSOCK_OK.
#define TUSSOCK_STATE_KNOWN 1

// The line passes within the ground's error of it. Finer tiles may settle it.
#define TUSSOCK_STATE_CLOSE 2

// The map has no data there.
#define TUSSOCK_STATE_VOID 3

// A coarse tile has a void somewhere nearby. Finer tiles would settle it.
#define TUSSOCK_STATE_NEAR_VOID 4

// It is off the map.
#define TUSSOCK_STATE_OUTSIDE 5

// The tile is dirty, or its generator has promised no bounds for it.
#define TUSSOCK_STATE_UNBOUNDED 6

// The tile that would answer is not loaded yet.
#define TUSSOCK_STATE_PENDING 7

// Kept ground does not all fit its share of the slots.
#define TUSSOCK_STATE_TOO_LARGE 8

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// ==== Return values, states and other codes ====

// A few words for a return value. It is never null.
const char *tussock_error_text(int code);

// ==== Memory ====

// Makes a terrain with no map in `memory`, which it uses until you have no more use for the
// terrain. There is nothing to free, and the memory must not be moved or copied.
//
// `memory` is aligned to 8 bytes, and `bytes` is at least TUSSOCK_BYTES() of the same four sizes:
//   posts  along a side of the largest tile: 17, 33, 65 or 129. `tussock pack` makes 33.
//   slots  the tiles that can be resident: 3 to 16,384
//   views  the most in one update: up to 32
//   keeps  the most kept places and legs of routes: up to 65,535
int tussock_init(tussock_t **terrain,
                 void *memory,
                 size_t bytes,
                 size_t posts,
                 size_t slots,
                 size_t views,
                 size_t keeps);

// Keeps ground classes too, in TUSSOCK_CLASS_BYTES() more memory that it uses from now on.
// It closes the map, so call it first.
int tussock_use_classes(tussock_t *terrain, void *memory, size_t bytes);

// ==== Opening and loading ====

// Opens a blob in RAM or in memory-mapped flash, in place of any map before. Nothing is copied,
// so the blob must stay there until tussock_close(). It loads the root tile, so that every point
// has an answer.
int tussock_open_memory(tussock_t *terrain, const void *blob, size_t bytes);

// The same for a blob that `read` fetches into `buffer`, which is in use until tussock_close().
// TUSSOCK_READ_BYTES() suits any map; `tussock info` gives one map's own, smaller figure. A map
// that needs more is refused here, with TUSSOCK_ERR_SHORT.
//
// If the device fails, later loads try again to open the map.
int tussock_open(tussock_t *terrain,
                 tussock_read_fn read,
                 void *context,
                 void *buffer,
                 size_t buffer_bytes);

// Forgets the map and where it came from, with its tiles, views, keeps, craters and edits.
// Answers to earlier requests are ignored.
int tussock_close(tussock_t *terrain);

// Loads what is wanted most, in up to `max_reads` reads of a tile each, and returns how many it
// made. An error leaves coarser ground in one place, and later calls go on with the rest and try
// it again, so a frame loop can log it and carry on.
int tussock_load(tussock_t *terrain, uint32_t max_reads);

// The same, but it starts no further read once it has read `max_bytes`.
int tussock_load_bytes(tussock_t *terrain, uint32_t max_reads, uint32_t max_bytes);

// For DMA and storage tasks, in place of opening and loading: the next read worth making. The
// first two open the map. It returns 1 if there is one, and 0 if not.
//
// Up to four can be out at once. Answers may come late, twice, in any order or never: one that
// has not come within 64 updates is asked for again.
int tussock_request(tussock_t *terrain, tussock_request_t *request);

// Answers a request with its bytes; any after them are ignored. It checks them, decodes one tile
// and keeps no pointer. After an error the ground is as it was, and the request is made again.
int tussock_deliver(tussock_t *terrain,
                    const tussock_request_t *request,
                    const void *data,
                    size_t bytes);

// Answers a request with the news that the device could not be read. It is made again after a
// wait that doubles up to 64 updates.
int tussock_fail(tussock_t *terrain, const tussock_request_t *request);

// Takes every request that is out as lost, so that it can be made again at once.
int tussock_abandon_requests(tussock_t *terrain);

// ==== The map, and how streaming is going ====

// Describes the open map.
int tussock_map(const tussock_t *terrain, tussock_map_t *map);

// Says how streaming is going. It looks up each wanted tile.
int tussock_status(const tussock_t *terrain, tussock_status_t *status);

// From now on, queries answer from tiles of exactly this level, 0 to 16, or else are pending. So
// physics does not depend on cameras or on the card's timing. Rows, and calls that load, ignore it.
// It holds on any map, until TUSSOCK_FINEST_RESIDENT undoes it.
int tussock_hold_level(tussock_t *terrain, int level);

// ==== Positions ====

// The position at a WGS 84 latitude and longitude in 1e-7 degrees, as GPS receivers give them.
// It uses no floating point.
int tussock_position_latlon_e7(const tussock_t *terrain,
                               int32_t latitude_e7,
                               int32_t longitude_e7,
                               tussock_position_t *position);

// The same from degrees.
int tussock_position_latlon(const tussock_t *terrain,
                            double latitude_deg,
                            double longitude_deg,
                            tussock_position_t *position);

// The position at an x and y in the map's own metres.
int tussock_position(const tussock_t *terrain,
                     double x_m,
                     double y_m,
                     tussock_position_t *position);

// The same from millimetres, with no floating point.
int tussock_position_fixed(const tussock_t *terrain,
                           int64_t x_mm,
                           int64_t y_mm,
                           tussock_position_t *position);

// The position at a column and row of posts, which need not be whole.
int tussock_position_posts(double column, double row, tussock_position_t *position);

// The same from numbers with 32 fraction bits, with no floating point.
int tussock_position_posts_q32(int64_t column_q32,
                               int64_t row_q32,
                               tussock_position_t *position);

// Writes a position's latitude and longitude to an array of two, or else INT32_MIN.
int tussock_to_latlon_e7(const tussock_t *terrain,
                         const tussock_position_t *position,
                         int32_t *latlon_e7);

// The same in degrees, or else NaN.
int tussock_to_latlon(const tussock_t *terrain,
                      const tussock_position_t *position,
                      double *latlon_deg);

// Writes its x and y to an array of two, or else NaN.
int tussock_to_metres(const tussock_t *terrain,
                      const tussock_position_t *position,
                      double *xy_m);

// Writes its column and row to an array of two, or else NaN.
int tussock_to_posts(const tussock_position_t *position, double *posts);

// The same with 32 fraction bits, or else INT64_MIN.
int tussock_to_posts_q32(const tussock_position_t *position, int64_t *posts_q32);

// The ground class of the post nearest a position, from 0 to 255. It is TUSSOCK_ERR_UNKNOWN off
// the map, on a map without classes, and unless tussock_use_classes() has been called.
int tussock_class_at(const tussock_t *terrain, const tussock_position_t *position);

// ==== Distances and bearings ====
//
// These are in true metres on the ground. On a map with latitudes, a way is the geodesic.

// The position at a distance on a bearing: clockwise from true north, or from -y on a map with no
// latitudes.
int tussock_move_on_bearing(const tussock_t *terrain,
                            const tussock_position_t *from,
                            float bearing_deg,
                            float distance_m,
                            tussock_position_t *to);

// The position so far along x and y.
int tussock_move(const tussock_t *terrain,
                 const tussock_position_t *from,
                 float x_m,
                 float y_m,
                 tussock_position_t *to);

// Writes how far one position is from another along x and y, to an array of two.
int tussock_offset(const tussock_t *terrain,
                   const tussock_position_t *from,
                   const tussock_position_t *to,
                   float *offset_m);

// The distance between two positions.
int tussock_distance(const tussock_t *terrain,
                     const tussock_position_t *from,
                     const tussock_position_t *to,
                     float *distance_m);

// The bearing on which to set out from one position for another, from 0 up to 360 degrees.
int tussock_bearing(const tussock_t *terrain,
                    const tussock_position_t *from,
                    const tussock_position_t *to,
                    float *bearing_deg);

// Writes the size of a cell at a position along x and y, to an array of two.
int tussock_cell_size(const tussock_t *terrain,
                      const tussock_position_t *position,
                      float *cell_m);

// ==== Views and kept ground ====

// Changes the settings from the next update on. They outlast the map.
int tussock_configure(tussock_t *terrain, const tussock_config_t *config);

// Says where the views are, once a frame. Views that are left out want nothing any more. Updates
// are also the clock for retries.
int tussock_update(tussock_t *terrain, const tussock_view_t *views, size_t count);

// The same, with each view's velocity along x and y: two numbers a view. Ground ahead of them is
// loaded with the slots that are left over.
int tussock_update_moving(tussock_t *terrain,
                          const tussock_view_t *views,
                          const float *velocities_m_s,
                          size_t count);

// Writes a view's radius of full detail as of the last update: negative if it is too high to have
// one. A view that has not had a position is TUSSOCK_ERR_UNKNOWN.
int tussock_radius(const tussock_t *terrain, uint8_t view_id, float *radius_m);

// Keeps the ground round a place resident, at a level from 0 for full detail to 16, in place of
// whatever `keep_id` named before. Closing the map releases it.
int tussock_keep_place(tussock_t *terrain,
                       uint8_t keep_id,
                       const tussock_position_t *place,
                       float radius_m,
                       int level);

// The same for the ground along a route. Each leg takes one of the terrain's keeps.
int tussock_keep_route(tussock_t *terrain,
                       uint8_t keep_id,
                       const tussock_position_t *waypoints,
                       size_t count,
                       float half_width_m,
                       int level);

// Writes the distances from a view across which to blend a tile's vertices from their own heights
// to their morph heights, to an array of two. TUSSOCK_ERR_UNKNOWN if it wants no such tiles.
int tussock_morph_range(const tussock_t *terrain,
                        uint8_t view_id,
                        int level,
                        float *range_m);

// ==== Kept ground: rectangles, readiness and release ====

// Whether kept ground is ready. It returns TUSSOCK_OK only if all of it is resident and has
// ground. Otherwise the state is PENDING, TOO_LARGE, OUTSIDE or VOID.
int tussock_readiness(const tussock_t *terrain, uint8_t keep_id, tussock_state_t *state);

// Keeps the ground between two opposite corners resident, as tussock_keep_place() does.
int tussock_keep_rectangle(tussock_t *terrain,
                           uint8_t keep_id,
                           const tussock_position_t *corner,
                           const tussock_position_t *opposite,
                           int level);

// Stops keeping what `keep_id` names. Its tiles stay until their slots are needed.
int tussock_release(tussock_t *terrain, uint8_t keep_id);

// ==== Heights and slopes ====

// The height at a position, from the finest resident tile.
int tussock_height_at(const tussock_t *terrain,
                      const tussock_position_t *position,
                      tussock_height_t *height);

// Loads whatever a point needs, and answers at full detail. It needs no views and no frame loop,
// works in 3 slots, and reads at most one tile a level from an undamaged blob.
int tussock_load_height(tussock_t *terrain,
                        const tussock_position_t *position,
                        tussock_height_t *height);

// Writes `count` heights that are evenly spaced on the grid, the first at `from` and the last at
// `to`. It returns TUSSOCK_OK if all are known. A peak can lie between two of them, so ask
// tussock_clearance() whether a way is safe.
int tussock_profile(const tussock_t *terrain,
                    const tussock_position_t *from,
                    const tussock_position_t *to,
                    tussock_height_t *heights,
                    size_t count);

// The slope at a position. Coarse levels are smoother than the ground.
int tussock_slope_at(const tussock_t *terrain,
                     const tussock_position_t *position,
                     tussock_slope_t *slope);

// ==== Clearance, sight and rays ====

// The highest ground between two opposite corners, edges included.
int tussock_highest_in(const tussock_t *terrain,
                       const tussock_position_t *corner,
                       const tussock_position_t *opposite,
                       tussock_highest_t *highest);

// The highest ground within a distance of the shortest way between two positions. The corridor
// has square ends, which reach that far past both.
int tussock_highest_along(const tussock_t *terrain,
                          const tussock_position_t *from,
                          const tussock_position_t *to,
                          float half_width_m,
                          tussock_highest_t *highest);

// The worst rise of the ground above a climb, the first conflict, and how far the way is clear.
// TUSSOCK_OK says that all the ground is known; `is_clear` says that it is out of the way.
int tussock_clearance(const tussock_t *terrain,
                      const tussock_climb_t *climb,
                      tussock_clearance_t *clearance);

// Whether the ground comes between two points, on one of the TUSSOCK_EARTH_ shapes. An end that
// lies on the ground is within the ground's error, so give the eye and the target their heights.
int tussock_sight(const tussock_t *terrain,
                  const tussock_point_t *from,
                  const tussock_point_t *to,
                  int earth,
                  tussock_sight_t *sight);

// Where a ray first meets the triangles of the finest resident tiles, on one of the TUSSOCK_EARTH_
// shapes.
int tussock_cast(const tussock_t *terrain,
                 const tussock_ray_t *ray,
                 int earth,
                 tussock_cast_t *cast);

// ==== Long questions, which load what they need ====
//
// Each answers as the call that it is named after would if the whole map were resident, and goes
// down to a finer tile only where a coarser one leaves the answer open. It works in 3 slots.
// The views give up only their least wanted tile, until it is answered.
//
// With a null `inquiry` it makes all the reads that it needs. With one, it makes no more than that
// allows, and returns TUSSOCK_ERR_BUSY until it has the answer: call it again each frame. The
// question is taken at the first of those calls, and the call after the answer asks afresh.
// To drop a question, zero all of the inquiry but `reads`. After a failed read, the next call goes
// on with coarser ground there. Several inquiries take turns, if each is called at least every 64
// updates. Drop them at tussock_init(). Another map, a crater, an edit or dirty ground starts them
// again, so block if the ground changes every few frames.

// tussock_clearance() at full detail.
int tussock_load_clearance(tussock_t *terrain,
                           tussock_inquiry_t *inquiry,
                           const tussock_climb_t *climb,
                           tussock_clearance_t *clearance);

// tussock_highest_in() at full detail.
int tussock_load_highest_in(tussock_t *terrain,
                            tussock_inquiry_t *inquiry,
                            const tussock_position_t *corner,
                            const tussock_position_t *opposite,
                            tussock_highest_t *highest);

// tussock_highest_along() at full detail.
int tussock_load_highest_along(tussock_t *terrain,
                               tussock_inquiry_t *inquiry,
                               const tussock_position_t *from,
                               const tussock_position_t *to,
                               float half_width_m,
                               tussock_highest_t *highest);

// tussock_sight() at full detail. The place where it is blocked need not be the first.
int tussock_load_sight(tussock_t *terrain,
                       tussock_inquiry_t *inquiry,
                       const tussock_point_t *from,
                       const tussock_point_t *to,
                       int earth,
                       tussock_sight_t *sight);

// ==== Glides, safe altitudes and height above the ground ====

// Writes how far a glide is known to go on each of `count` tracks, evenly spaced clockwise. Coarse
// or unknown ground only ever makes a reach shorter. It is 0 on a track that the wind closes.
int tussock_glide_reach(const tussock_t *terrain,
                        const tussock_glide_t *glide,
                        float *reach_m,
                        size_t count);

// The same at full detail. It makes all the reads that it needs.
int tussock_load_glide_reach(tussock_t *terrain,
                             const tussock_glide_t *glide,
                             float *reach_m,
                             size_t count);

// The same on the first track alone, as a long question that can take an inquiry. The reach is
// 0 until it is answered.
int tussock_load_glide(tussock_t *terrain,
                       tussock_inquiry_t *inquiry,
                       const tussock_glide_t *glide,
                       float *reach_m);

// The lowest altitude that keeps `clearance_m` over all the ground within `half_width_m` of a
// route. The way home is a route of two positions.
int tussock_safe_altitude(const tussock_t *terrain,
                          const tussock_position_t *route,
                          size_t count,
                          float half_width_m,
                          float clearance_m,
                          tussock_safe_altitude_t *safe);

// The same at full detail. It makes all the reads that it needs.
int tussock_load_safe_altitude(tussock_t *terrain,
                               const tussock_position_t *route,
                               size_t count,
                               float half_width_m,
                               float clearance_m,
                               tussock_safe_altitude_t *safe);

// Takes the offset from a vehicle's own altitudes to the map's, while it stands on the ground.
// The point has its reading, from a barometer or on any datum. Call tussock_load_height() there
// first, to keep the error small.
int tussock_arm(const tussock_t *terrain,
                const tussock_point_t *standing,
                tussock_difference_t *offset);

// How high a later reading is above the ground, given that offset.
int tussock_above_ground(const tussock_t *terrain,
                         const tussock_difference_t *offset,
                         const tussock_point_t *flying,
                         tussock_difference_t *above);

// Turns a velocity north and east into one along x and y for tussock_update_moving(), in an array
// of two.
int tussock_along_grid(const tussock_t *terrain,
                       const tussock_position_t *position,
                       float north_m_s,
                       float east_m_s,
                       float *velocity_m_s);

// ==== Spheres ====

// Where a sphere is deepest in the triangles of the finest resident tiles.
int tussock_contact(const tussock_t *terrain,
                    const tussock_sphere_t *sphere,
                    tussock_touch_t *touch);

// Where a sphere first touches those triangles, as it moves by up to 1,024 cells. One that starts
// in contact is stopped only where it would go deeper, or at once if it is over half its radius deep.
int tussock_sweep(const tussock_t *terrain,
                  const tussock_sphere_t *sphere,
                  float x_m,
                  float y_m,
                  float z_m,
                  tussock_touch_t *touch);

// ==== Room for craters ====

// Makes room for `count` craters, up to 65,534, in the blob that is open. `memory` is aligned to 8
// bytes, holds TUSSOCK_CRATER_BYTES(count), and is in use until that map is closed. Call it once a
// map, and not on one with edits.
int tussock_use_craters(tussock_t *terrain, void *memory, size_t bytes, size_t count);

// ==== Craters ====

// Digs a round bowl of up to 255 cells in radius, after tussock_use_craters(). It shows at once,
// with no reads, and stays when its tiles are loaded again. Craters that overlap add up. On
// flat ground it shows as finer tiles load. Voids stay void, and a leaf has only its own posts to move.
//
// It returns 1 if the bottom of the map's range of heights cut it short in a resident tile,
// TUSSOCK_ERR_NOWHERE if it is off the map or too small for a level-0 post, and TUSSOCK_ERR_SHORT if there is no room for it.
int tussock_dig(tussock_t *terrain,
                const tussock_position_t *centre,
                float radius_m,
                float depth_m);

// ==== Changed ground ====

// Has the tiles over an area loaded again, because a generator's ground has changed there. Until
// they are in, meshes keep the old posts and answers there are TUSSOCK_STATE_UNBOUNDED.
int tussock_mark_dirty(tussock_t *terrain, const tussock_area_t *area);

// ==== Edits of your own ====

// Lays an edit over the open blob, on top of any before it. It shows at once, with no reads. Leave
// the struct alone until it is removed or the map is closed. It returns 1 if an end of the map's
// range of heights cut it short in a resident tile.
//
// A map has edits, craters or a generator, and refuses a second of those.
int tussock_add_edit(tussock_t *terrain, tussock_edit_t *edit);

// Takes an edit back. Its area is then as after tussock_mark_dirty(), until it has been loaded again.
int tussock_remove_edit(tussock_t *terrain,
                        tussock_edit_t *edit);

// ==== Ground that is made rather than stored ====

// Opens a generated map in place of any map before, and makes its root tile. `generator` is in use
// until tussock_close(). Each read that a load counts is then a tile that it makes, and a request
// is delivered with no bytes. When the ground changes, call tussock_mark_dirty().
int tussock_open_generated(tussock_t *terrain, const tussock_generator_t *generator);

// ==== Meshes ====
//
// Vertices are (x, z, y) of the map: Y is up and the frame is right-handed. Triangles wind
// counter-clockwise seen from above, and are the very ones that queries answer from.
//
// A call that fills an array takes its capacity in vertices, triangles or indices, and returns
// how many it wrote.

// Visits the patches that cover the map exactly once, roughly nearest first, each as fine as a
// view wants and the slots have. `view_id` may be TUSSOCK_FINEST_RESIDENT.
int tussock_each_patch(const tussock_t *terrain,
                       int view_id,
                       tussock_patch_fn visit,
                       void *context);

// Visits a patch's mesh in pieces of up to `cells` a side, from 1 to 128, rounded down to a power
// of two. Walls hang from the patch's sides, deep enough to close every seam.
int tussock_each_mesh(const tussock_patch_t *patch,
                      size_t cells,
                      tussock_mesh_fn visit,
                      void *context);

// Says which patch one is.
int tussock_patch_info(const tussock_patch_t *patch, tussock_patch_info_t *info);

// A hash that changes when anything in a patch's mesh would, for the same origin. Keep it with
// the mesh under the patch's key, and rebuild when it differs.
int tussock_patch_generation(const tussock_patch_t *patch, uint32_t *generation);

// The same for those who use no normals or shades. It changes less often.
int tussock_patch_shape_generation(const tussock_patch_t *patch, uint32_t *generation);

// An origin for vertices in float metres.
int tussock_origin(const tussock_t *terrain,
                   const tussock_position_t *position,
                   float altitude_m,
                   tussock_origin_t *origin);

// An origin for the _fixed calls, whose vertices are in whole units of `unit_m`, such as
// 1.0f / 256. The map's heights must be within 2^30 units of the altitude. This call uses floating
// point, and the vertices then use none.
int tussock_origin_fixed(const tussock_t *terrain,
                         const tussock_position_t *position,
                         int32_t altitude_mm,
                         float unit_m,
                         tussock_origin_t *origin);

// Three indices for each triangle: the surface, then the walls. Voids are left open.
int tussock_mesh_triangles(const tussock_mesh_t *mesh, uint16_t *indices, size_t capacity);

// The same triangles as one strip, joined by triangles of no area.
int tussock_mesh_strip(const tussock_mesh_t *mesh, uint16_t *indices, size_t capacity);

// Three floats for each vertex: its smooth unit normal.
int tussock_mesh_normals(const tussock_mesh_t *mesh, float *normals, size_t capacity);

// Two floats for each vertex, from 0 to 1 across its tile.
int tussock_mesh_texture_coordinates(const tussock_mesh_t *mesh,
                                     float *coordinates,
                                     size_t capacity);

// The ground class of the post nearest each vertex; 0 if there are none.
int tussock_mesh_classes(const tussock_mesh_t *mesh, uint8_t *classes, size_t capacity);

// ==== Vertices ====

// Three numbers for each vertex: east, up and south of the origin on a north-up map.
int tussock_mesh_positions(const tussock_mesh_t *mesh,
                           const tussock_origin_t *origin,
                           float *vertices,
                           size_t capacity);

// The height of each vertex on the next coarser level, to blend towards so that levels do not pop.
int tussock_mesh_morph_heights(const tussock_mesh_t *mesh,
                               const tussock_origin_t *origin,
                               float *heights,
                               size_t capacity);

// Writes the least and the greatest corner of a box round a mesh, morphed or not, to an array of
// six. It is TUSSOCK_ERR_UNKNOWN if the mesh is all void.
int tussock_mesh_bounds(const tussock_mesh_t *mesh,
                        const tussock_origin_t *origin,
                        float *corners);

// ==== Culling and hillshade ====

// Writes where something else on the map lies among a float origin's vertices, to an array of
// three.
int tussock_locate(const tussock_origin_t *origin,
                   const tussock_position_t *position,
                   float altitude_m,
                   float *vertex);

// A frustum from the 16 floats, column by column, of the matrix that takes a float origin's
// vertices to clip space. Depth may run from -1 or from 0.
int tussock_frustum(const tussock_origin_t *origin,
                    const float *matrix,
                    tussock_frustum_t *frustum);

// Returns 1 if any of a patch may be in view, and 0 if none is.
int tussock_sees_patch(const tussock_frustum_t *frustum,
                       const tussock_patch_t *patch);

// The same for a mesh.
int tussock_sees_mesh(const tussock_frustum_t *frustum, const tussock_mesh_t *mesh);

// The same for a box, as the six floats of its least and its greatest corner.
int tussock_sees_box(const tussock_frustum_t *frustum, const float *corners);

// A sun at a bearing, clockwise from the top of the map, and an angle above the horizon. Slopes
// are shaded as if `exaggeration` times as steep. Printed maps use 315, 45 and 1.
int tussock_sun(float bearing_deg,
                float elevation_deg,
                float exaggeration,
                tussock_sun_t *sun);

// The shade at a position, from the finest resident tile, or TUSSOCK_ERR_UNKNOWN where there is no
// ground to draw.
int tussock_shade_at(const tussock_t *terrain,
                     const tussock_position_t *position,
                     const tussock_sun_t *sun);

// The shade of each of a mesh's vertices.
int tussock_mesh_shades(const tussock_mesh_t *mesh,
                        const tussock_sun_t *sun,
                        uint8_t *shades,
                        size_t capacity);

// ==== Frames on a budget, and meshes that do not pop ====
//
// tussock_draw() gives a camera one closed surface, already lit and projected. A morph is for
// those who draw patches.

// Starts a tessellator. Start it again after a cut to another place.
int tussock_tessellator(tussock_tessellator_t *tessellator);

// The morph for a view that is now at a position. It is TUSSOCK_ERR_UNKNOWN if the last update did
// not have that view.
int tussock_morph(const tussock_t *terrain,
                  uint8_t view_id,
                  const tussock_position_t *position,
                  tussock_morph_t *morph);

// How much of its own height and light a vertex of a tile at `level` has: from 0, where it lies on
// its parent, to 255.
int tussock_morph_blend(const tussock_morph_t *morph,
                        int level,
                        const tussock_position_t *position);

// As tussock_each_mesh(), with walls only where neighbours differ. Give the morph that the
// vertices will be blended by, or null if they will not be.
int tussock_each_lean_mesh(const tussock_patch_t *patch,
                           const tussock_morph_t *morph,
                           size_t cells,
                           tussock_mesh_fn visit,
                           void *context);

// tussock_mesh_normals(), blended. They are a little short of unit length.
int tussock_morphed_normals(const tussock_mesh_t *mesh,
                            const tussock_morph_t *morph,
                            float *normals,
                            size_t capacity);

// tussock_mesh_shades(), blended.
int tussock_morphed_shades(const tussock_mesh_t *mesh,
                           const tussock_morph_t *morph,
                           const tussock_sun_t *sun,
                           uint8_t *shades,
                           size_t capacity);

// ==== Drawing frames and morphed meshes ====

// Calls `visit` with each triangle of a shot, from far to near, and returns how many there were.
// Projected corners are kept in `corners`: 16 at least, and with as many as the budget has
// triangles each is projected once. It is TUSSOCK_ERR_UNKNOWN until there is ground to draw.
int tussock_draw(const tussock_t *terrain,
                 tussock_tessellator_t *tessellator,
                 const tussock_shot_t *shot,
                 tussock_corner_t *corners,
                 size_t capacity,
                 tussock_triangle_fn visit,
                 void *context);

// Writes the height of the ground as a tessellator last drew it, in view or not: what a camera or
// a sprite must stay above. It is TUSSOCK_ERR_UNKNOWN where there is none.
int tussock_drawn_height(const tussock_t *terrain,
                         const tussock_tessellator_t *tessellator,
                         const tussock_position_t *position,
                         float *height_m);

// The same for patches that are blended by a morph.
int tussock_morphed_height(const tussock_t *terrain,
                           const tussock_morph_t *morph,
                           const tussock_position_t *position,
                           float *height_m);

// tussock_mesh_positions(), blended.
int tussock_morphed_positions(const tussock_mesh_t *mesh,
                              const tussock_morph_t *morph,
                              const tussock_origin_t *origin,
                              float *vertices,
                              size_t capacity);

// tussock_mesh_bounds() for those positions.
int tussock_morphed_bounds(const tussock_mesh_t *mesh,
                           const tussock_morph_t *morph,
                           const tussock_origin_t *origin,
                           float *corners);

// ==== Rows and colours ====

// Writes `count` heights along a row, as the post values that are stored, and as many colours.
// It returns how many places were blank: void, off the map or not loaded. A tile that is not in
// is stood in for by its nearest ancestor, so these are to draw by and not to fly by. Colours
// are 0 without tussock_use_classes(), and tussock_map() has the scale of the posts.
int tussock_row_posts(const tussock_t *terrain,
                      const tussock_row_t *row,
                      uint16_t *posts,
                      uint8_t *colours,
                      size_t count);

// Reads the red, green and blue of each class from the blob that is now in storage, into room for
// `capacity` colours. It returns how many there are: up to 256, or 0 if the blob is not coloured.
int tussock_read_palette(tussock_t *terrain, uint8_t *colours, size_t capacity);

// ==== Rows in metres ====

// As tussock_row_posts(), with heights. Where there is no ground they are minus infinity.
int tussock_row(const tussock_t *terrain,
                const tussock_row_t *row,
                float *heights_m,
                uint8_t *colours,
                size_t count);

// ==== The same calls in integers ====

int tussock_move_on_bearing_fixed(const tussock_t *terrain,
                                  const tussock_position_t *from,
                                  int32_t bearing_mdeg,
                                  int32_t distance_mm,
                                  tussock_position_t *to);

int tussock_move_fixed(const tussock_t *terrain,
                       const tussock_position_t *from,
                       int32_t x_mm,
                       int32_t y_mm,
                       tussock_position_t *to);

int tussock_offset_fixed(const tussock_t *terrain,
                         const tussock_position_t *from,
                         const tussock_position_t *to,
                         int32_t *offset_mm);

int tussock_distance_fixed(const tussock_t *terrain,
                           const tussock_position_t *from,
                           const tussock_position_t *to,
                           int32_t *distance_mm);

int tussock_bearing_fixed(const tussock_t *terrain,
                          const tussock_position_t *from,
                          const tussock_position_t *to,
                          int32_t *bearing_mdeg);

int tussock_cell_size_fixed(const tussock_t *terrain,
                            const tussock_position_t *position,
                            int32_t *cell_mm);

int tussock_configure_fixed(tussock_t *terrain, const tussock_config_fixed_t *config);

int tussock_update_fixed(tussock_t *terrain,
                         const tussock_view_fixed_t *views,
                         size_t count);

int tussock_update_moving_fixed(tussock_t *terrain,
                                const tussock_view_fixed_t *views,
                                const int32_t *velocities_mm_s,
                                size_t count);

int tussock_radius_fixed(const tussock_t *terrain, uint8_t view_id, int32_t *radius_mm);

int tussock_keep_place_fixed(tussock_t *terrain,
                             uint8_t keep_id,
                             const tussock_position_t *place,
                             int32_t radius_mm,
                             int level);

int tussock_keep_route_fixed(tussock_t *terrain,
                             uint8_t keep_id,
                             const tussock_position_t *waypoints,
                             size_t count,
                             int32_t half_width_mm,
                             int level);

int tussock_morph_range_fixed(const tussock_t *terrain,
                              uint8_t view_id,
                              int level,
                              int32_t *range_mm);

int tussock_height_at_fixed(const tussock_t *terrain,
                            const tussock_position_t *position,
                            tussock_height_fixed_t *height);

int tussock_load_height_fixed(tussock_t *terrain,
                              const tussock_position_t *position,
                              tussock_height_fixed_t *height);

int tussock_profile_fixed(const tussock_t *terrain,
                          const tussock_position_t *from,
                          const tussock_position_t *to,
                          tussock_height_fixed_t *heights,
                          size_t count);

int tussock_slope_at_fixed(const tussock_t *terrain,
                           const tussock_position_t *position,
                           tussock_slope_fixed_t *slope);

int tussock_highest_in_fixed(const tussock_t *terrain,
                             const tussock_position_t *corner,
                             const tussock_position_t *opposite,
                             tussock_highest_fixed_t *highest);

int tussock_highest_along_fixed(const tussock_t *terrain,
                                const tussock_position_t *from,
                                const tussock_position_t *to,
                                int32_t half_width_mm,
                                tussock_highest_fixed_t *highest);

int tussock_clearance_fixed(const tussock_t *terrain,
                            const tussock_climb_fixed_t *climb,
                            tussock_clearance_fixed_t *clearance);

int tussock_sight_fixed(const tussock_t *terrain,
                        const tussock_point_fixed_t *from,
                        const tussock_point_fixed_t *to,
                        int earth,
                        tussock_sight_fixed_t *sight);

int tussock_cast_fixed(const tussock_t *terrain,
                       const tussock_ray_fixed_t *ray,
                       int earth,
                       tussock_cast_fixed_t *cast);

int tussock_load_clearance_fixed(tussock_t *terrain,
                                 tussock_inquiry_fixed_t *inquiry,
                                 const tussock_climb_fixed_t *climb,
                                 tussock_clearance_fixed_t *clearance);

int tussock_load_highest_in_fixed(tussock_t *terrain,
                                  tussock_inquiry_fixed_t *inquiry,
                                  const tussock_position_t *corner,
                                  const tussock_position_t *opposite,
                                  tussock_highest_fixed_t *highest);

int tussock_load_highest_along_fixed(tussock_t *terrain,
                                     tussock_inquiry_fixed_t *inquiry,
                                     const tussock_position_t *from,
                                     const tussock_position_t *to,
                                     int32_t half_width_mm,
                                     tussock_highest_fixed_t *highest);

int tussock_load_sight_fixed(tussock_t *terrain,
                             tussock_inquiry_fixed_t *inquiry,
                             const tussock_point_fixed_t *from,
                             const tussock_point_fixed_t *to,
                             int earth,
                             tussock_sight_fixed_t *sight);

int tussock_glide_reach_fixed(const tussock_t *terrain,
                              const tussock_glide_fixed_t *glide,
                              int32_t *reach_mm,
                              size_t count);

int tussock_load_glide_reach_fixed(tussock_t *terrain,
                                   const tussock_glide_fixed_t *glide,
                                   int32_t *reach_mm,
                                   size_t count);

int tussock_load_glide_fixed(tussock_t *terrain,
                             tussock_inquiry_fixed_t *inquiry,
                             const tussock_glide_fixed_t *glide,
                             int32_t *reach_mm);

int tussock_safe_altitude_fixed(const tussock_t *terrain,
                                const tussock_position_t *route,
                                size_t count,
                                int32_t half_width_mm,
                                int32_t clearance_mm,
                                tussock_safe_altitude_fixed_t *safe);

int tussock_load_safe_altitude_fixed(tussock_t *terrain,
                                     const tussock_position_t *route,
                                     size_t count,
                                     int32_t half_width_mm,
                                     int32_t clearance_mm,
                                     tussock_safe_altitude_fixed_t *safe);

int tussock_arm_fixed(const tussock_t *terrain,
                      const tussock_point_fixed_t *standing,
                      tussock_difference_fixed_t *offset);

int tussock_above_ground_fixed(const tussock_t *terrain,
                               const tussock_difference_fixed_t *offset,
                               const tussock_point_fixed_t *flying,
                               tussock_difference_fixed_t *above);

int tussock_along_grid_fixed(const tussock_t *terrain,
                             const tussock_position_t *position,
                             int32_t north_mm_s,
                             int32_t east_mm_s,
                             int32_t *velocity_mm_s);

int tussock_contact_fixed(const tussock_t *terrain,
                          const tussock_sphere_fixed_t *sphere,
                          tussock_touch_fixed_t *touch);

int tussock_sweep_fixed(const tussock_t *terrain,
                        const tussock_sphere_fixed_t *sphere,
                        int32_t x_mm,
                        int32_t y_mm,
                        int32_t z_mm,
                        tussock_touch_fixed_t *touch);

int tussock_dig_fixed(tussock_t *terrain,
                      const tussock_position_t *centre,
                      int32_t radius_mm,
                      int32_t depth_mm);

int tussock_add_edit_fixed(tussock_t *terrain, tussock_edit_fixed_t *edit);

int tussock_remove_edit_fixed(tussock_t *terrain, tussock_edit_fixed_t *edit);

int tussock_mesh_positions_fixed(const tussock_mesh_t *mesh,
                                 const tussock_origin_t *origin,
                                 int32_t *vertices,
                                 size_t capacity);

int tussock_mesh_morph_heights_fixed(const tussock_mesh_t *mesh,
                                     const tussock_origin_t *origin,
                                     int32_t *heights,
                                     size_t capacity);

int tussock_mesh_bounds_fixed(const tussock_mesh_t *mesh,
                              const tussock_origin_t *origin,
                              int32_t *corners);

int tussock_draw_fixed(const tussock_t *terrain,
                       tussock_tessellator_t *tessellator,
                       const tussock_shot_fixed_t *shot,
                       tussock_corner_t *corners,
                       size_t capacity,
                       tussock_triangle_fn visit,
                       void *context);

int tussock_drawn_height_fixed(const tussock_t *terrain,
                               const tussock_tessellator_t *tessellator,
                               const tussock_position_t *position,
                               int32_t *height_mm);

int tussock_morphed_height_fixed(const tussock_t *terrain,
                                 const tussock_morph_t *morph,
                                 const tussock_position_t *position,
                                 int32_t *height_mm);

int tussock_morphed_positions_fixed(const tussock_mesh_t *mesh,
                                    const tussock_morph_t *morph,
                                    const tussock_origin_t *origin,
                                    int32_t *vertices,
                                    size_t capacity);

int tussock_morphed_bounds_fixed(const tussock_mesh_t *mesh,
                                 const tussock_morph_t *morph,
                                 const tussock_origin_t *origin,
                                 int32_t *corners);

int tussock_row_fixed(const tussock_t *terrain,
                      const tussock_row_t *row,
                      int32_t *heights_mm,
                      uint8_t *colours,
                      size_t count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TUSSOCK_H */
