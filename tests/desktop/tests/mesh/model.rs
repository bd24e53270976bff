//! Meshes as plain triangles, and random scenes to take them from.

use desktop_tests::{Memory, World, seeded, settle};
use fastrand::Rng;
use tussock::mesh::{Mesh, Origin};
use tussock::storage::Edited;
use tussock::{Area, Budget, Config, Map, Position, Source, Terrain, TileEditor, View, ViewId};

/// Corners as column, row and metres of height.
pub type Triangle = [[f64; 3]; 3];

/// Vertices from it are metres from post (0, 0), and heights.
pub fn corner_origin(map: &Map) -> Origin {
    Origin::new(map, Position::at_post(0, 0), 0.0).unwrap()
}

/// Runs a method that fills a buffer of `len`.
pub fn filled<T: Copy + Default>(len: usize, fill: impl FnOnce(&mut [T]) -> usize) -> Vec<T> {
    let mut out = vec![T::default(); len];
    let used = fill(&mut out);
    out.truncate(used);
    out
}

pub fn positions(mesh: &Mesh<'_>, origin: &Origin) -> Vec<[f32; 3]> {
    filled(mesh.vertex_count(), |out| {
        mesh.positions(origin, out).unwrap().len()
    })
}

pub fn morph_heights(mesh: &Mesh<'_>, origin: &Origin) -> Vec<f32> {
    filled(mesh.vertex_count(), |out| {
        mesh.morph_heights(origin, out).unwrap().len()
    })
}

pub fn normals(mesh: &Mesh<'_>) -> Vec<[f32; 3]> {
    filled(mesh.vertex_count(), |out| mesh.normals(out).unwrap().len())
}

pub fn indices(mesh: &Mesh<'_>) -> Vec<[u16; 3]> {
    let needed = mesh
        .triangles(&mut [])
        .map_or_else(|short| short.needed, <[_]>::len);
    filled(needed, |out| mesh.triangles(out).unwrap().len())
}

/// A mesh's triangles, sorted into those that cover ground and those that stand upright.
pub struct Built {
    pub area: Area,
    pub ground: Vec<Triangle>,
    pub walls: Vec<Triangle>,
}

impl Built {
    /// `blend` is how far it is morphed towards its parent.
    pub fn new(map: &Map, mesh: &Mesh<'_>, blend: f64) -> Self {
        let origin = corner_origin(map);
        let (own, morphed) = (positions(mesh, &origin), morph_heights(mesh, &origin));
        let vertices = own.into_iter().zip(morphed).map(|(own, morphed)| {
            let [x, up, y] = own.map(f64::from);
            [x, up + (f64::from(morphed) - up) * blend, y]
        });
        Self::of(map, mesh, vertices.collect())
    }

    /// From metres along x, up and along y.
    pub fn of(map: &Map, mesh: &Mesh<'_>, vertices: Vec<[f64; 3]>) -> Self {
        let corner = |index: u16| {
            let [x, up, y] = vertices[usize::from(index)];
            [(x / map.cell_m[0]).round(), (y / map.cell_m[1]).round(), up]
        };
        let triangles = indices(mesh)
            .into_iter()
            .map(|triangle| triangle.map(corner));
        let (walls, ground) = triangles.partition(|triangle| upward_cells(triangle) == 0.0);
        Self {
            area: mesh.area(),
            ground,
            walls,
        }
    }

    pub fn height_m(&self, place: [f64; 2]) -> Option<f64> {
        self.ground
            .iter()
            .find_map(|triangle| inside(triangle, place))
    }

    /// Whether a wall stands at a point, and faces the given way along x and y.
    pub fn has_wall(&self, point: [f64; 3], facing: [f64; 2]) -> bool {
        let (across, along) = if facing[0] == 0.0 { (1, 0) } else { (0, 1) };
        self.walls.iter().any(|wall| {
            let flat = wall.map(|corner| [corner[along], corner[2], 0.0]);
            wall.iter().all(|corner| corner[across] == point[across])
                && upward_cells(&flat) * (facing[0] - facing[1]) > 0.0
                && inside(&flat, [point[along], point[2]]).is_some()
        })
    }
}

/// Its area from above: positive if it winds counter-clockwise in the mesh's right-handed frame.
pub fn upward_cells([a, b, c]: &Triangle) -> f64 {
    ((b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1])) / 2.0
}

/// The third coordinate of a triangle over a point, if it is over it.
pub fn inside(triangle: &Triangle, [x, y]: [f64; 2]) -> Option<f64> {
    let mut sum = 0.0;
    for nth in 0..3 {
        let mut part = *triangle;
        part[nth] = [x, y, 0.0];
        let weight = upward_cells(&part) / upward_cells(triangle);
        if weight < -1e-9 {
            return None;
        }
        sum += weight * triangle[nth][2];
    }
    Some(sum)
}

/// A blob of files on several grids, without their posts.
fn three_grids() -> World {
    let blob = include_bytes!("../../../../host-tools/tests/golden/leaves-mixed.tsk").to_vec();
    World {
        map: tussock::blob::Header::parse(&blob).unwrap().map,
        posts: Vec::new(),
        blob,
    }
}

/// Flies random views over random maps on random budgets, digging as it goes, and calls `check`
/// after each frame. Loads are few, so most frames are part way to what the view wants.
pub fn random_frames(
    seeds: impl Iterator<Item = u64>,
    mut check: impl FnMut(&Terrain<'_>, &mut Rng),
) {
    random_views(seeds, |terrain, _, rng| check(terrain, rng));
}

/// The same, with each frame's view.
pub fn random_views(
    seeds: impl Iterator<Item = u64>,
    mut check: impl FnMut(&Terrain<'_>, View, &mut Rng),
) {
    for seed in seeds {
        println!("seed {seed}");
        let rng = &mut seeded(seed);
        let world = World::random(rng, if seed % 4 == 0 { 1300 } else { 300 });
        let world = match seed % 10 {
            1 | 4 | 6 => world.with_leaves(rng),
            7 => three_grids(),
            _ => world,
        };
        let mut memory = Memory::new(
            world.map.tile_size,
            rng.choice([3, 4, 5, 8, 16, 40]).unwrap(),
        );
        let radius_m = (world.map.cell_m[1] * rng.f64() * 50.0) as f32;
        let mut terrain = memory.terrain(Config::new().with_radius_m(radius_m));
        let (mut pits, mut view) = (Vec::new(), View::at(Position::NOWHERE));
        terrain.open(&mut world.blob.as_slice()).unwrap();
        for frame in 0..8 {
            if frame == 0 || rng.u8(..3) == 0 {
                view.position = world.random_position(rng);
                view.has_far_field = rng.u8(..4) != 0;
            }
            if seed % 3 == 0 && rng.bool() {
                let [x, y] = view.position.posts().unwrap().map(|posts| posts as u32);
                let (left, top) = (
                    x.saturating_sub(rng.u32(..40)),
                    y.saturating_sub(rng.u32(..40)),
                );
                let pit = Area {
                    left,
                    top,
                    right: x + 20,
                    bottom: y + 20,
                };
                pits.push(pit);
                terrain.mark_dirty(pit);
            }
            let edits = |tile: &mut TileEditor<'_>| {
                for pit in &pits {
                    tile.reshape(*pit, -500.0..=0.0, |_, _, _| -500.0);
                }
            };
            terrain.update(&[view]);
            let mut source = Edited {
                storage: world.blob.as_slice(),
                edits,
            };
            terrain
                .load(&mut source, Budget::tiles(rng.u32(..12)))
                .unwrap();
            check(&terrain, view, rng);
        }
    }
}

/// Panics unless every seam between the meshes is closed at some random points along it, by a wall
/// that faces the lower side. Gives how many steps it found.
pub fn check_seams(meshes: &[Built], rng: &mut Rng) -> usize {
    let mut steps = 0;
    for (nth, a) in meshes.iter().enumerate() {
        for b in &meshes[..nth] {
            let Some(seam) = a
                .area
                .intersection(b.area)
                .filter(|seam| (seam.left, seam.top) != (seam.right, seam.bottom))
            else {
                continue;
            };
            let towards_b = |a: u32, b: u32| if a < b { 1.0 } else { -1.0 };
            let outwards = if seam.left == seam.right {
                [towards_b(a.area.left, b.area.left), 0.0]
            } else {
                [0.0, towards_b(a.area.top, b.area.top)]
            };
            for _ in 0..3 {
                let mut between =
                    |from: u32, to: u32| f64::from(from) + rng.f64() * f64::from(to - from);
                let [x, y] = [
                    between(seam.left, seam.right),
                    between(seam.top, seam.bottom),
                ];
                let (Some(a_m), Some(b_m)) = (a.height_m([x, y]), b.height_m([x, y])) else {
                    continue;
                };
                if (a_m - b_m).abs() < 1e-9 {
                    continue;
                }
                let (higher, facing) = if a_m > b_m {
                    (a, outwards)
                } else {
                    (b, outwards.map(|way| -way))
                };
                for up in [a_m, b_m, (a_m + b_m) / 2.0] {
                    assert!(
                        higher.has_wall([x, y, up], facing),
                        "a gap from {a_m} to {b_m} at {x}, {y} between {:?} and {:?}",
                        a.area,
                        b.area
                    );
                }
                steps += usize::from((a_m - b_m).abs() > 0.01);
            }
        }
    }
    steps
}

/// Calls `check` once all that a view wants of a source is in. The tiles have 17 or 33 posts.
pub fn settled<S: Source<Error: std::fmt::Debug>>(
    mut source: S,
    view: View,
    check: impl FnOnce(&Terrain<'_>),
) {
    let mut memory = Memory::new(tussock::TileSize::Posts33, 200);
    let mut terrain = memory.terrain(Config::new());
    settle(&mut terrain, &mut source, &[view]);
    check(&terrain);
}

/// A view that wants every post of a small map.
pub const EVERYWHERE: View = View::at(Position::at_post(0, 0)).with_radius_m(1e6);

pub fn all_built(terrain: &Terrain<'_>) -> Vec<Built> {
    let built = |patch: tussock::Patch<'_>| Built::new(terrain.map().unwrap(), &patch.mesh(), 0.0);
    terrain.patches(ViewId(0)).map(built).collect()
}
